// Finding a user's posts by their words or by their meaning.

import { address, remember } from "../../address.js";
import { api, userPath } from "../../api.js";
import { postsOf } from "../../posts.js";
import { searchBox, segmented } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { paged } from "../../ui/paged.js";
import { card } from "../../ui/parts.js";
import { empty } from "../../ui/states.js";
import { postEntry } from "../posts/entry.js";

const PAGE = 20;
const DEEPEST = 1000;

async function byWords(user, q, cursor) {
  let page = { posts: [], next: cursor };
  // A search of a large library stops now and then, with or without a match.
  do page = await api.get(userPath(user, "/library"), { q, limit: PAGE, cursor: page.next });
  while (!page.posts.length && page.next !== null);
  return { rows: page.posts, next: page.next };
}

async function byMeaning(user, title, offset = 0) {
  const { items } = await api.post("items/similar", { title, user, own_only: true, n: PAGE + 1, offset });
  async function withPost({ item, title }) {
    const post = await postsOf(user).get(item);
    return post && { ...post, catalogue_title: title };
  }
  const posts = await Promise.all(items.slice(0, PAGE).map(withPost));
  return { rows: posts.filter(Boolean), next: items.length > PAGE && offset < DEEPEST ? offset + PAGE : null };
}

const WAYS = {
  words: {
    load: byWords,
    text: "Words are sought in titles, addresses, tags and texts. The last added come first.",
  },
  meaning: { load: byMeaning, text: "Describe what you are looking for. The closest posts come first." },
};

export function searchSection({ user, q = "", by }) {
  if (!Object.hasOwn(WAYS, by)) by = "words";
  const text = h("span", WAYS[by].text);

  function change(choices) {
    ({ q, by } = { q, by, ...choices });
    remember(choices);
    text.textContent = WAYS[by].text;
    list.restart();
  }

  function draw(posts) {
    const entry = (post) => postEntry(post, user, list.reload);
    if (posts.length) return h("ol.entries", posts.map(entry));
    if (q.trim()) return empty("No post matches");
    return empty("This user has no posts", h("a", { href: address("try", { user }) }, "Save a first one"));
  }

  const list = paged((next) => (q.trim() ? WAYS[by].load : byWords)(user, q, next), draw);
  const tools = segmented("Search by", { words: "Words", meaning: "Meaning" }, by, (way) => change({ by: way }));
  const search = searchBox("Search posts", q, (typed) => change({ q: typed }));
  return card({ title: "Posts", text, tools }, search, list);
}
