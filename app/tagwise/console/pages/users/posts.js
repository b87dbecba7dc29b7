// A user's posts, the last saved first.

import { api, userPath } from "../../api.js";
import { h } from "../../ui/dom.js";
import { date } from "../../ui/format.js";
import { paged } from "../../ui/paged.js";
import { badge, itemName, tagList } from "../../ui/parts.js";
import { empty } from "../../ui/states.js";

/** A post without a title of its own goes by the catalogue's, which a bound key may not read. */
async function titled(post) {
  const entry = post.title ? null : await api.get("items", { item: post.item }).catch(() => null);
  return { ...post, title: post.title ?? entry?.title };
}

export function postList(user) {
  async function load(cursor) {
    const { posts, next } = await api.get(userPath(user, "/posts"), { limit: 8, cursor });
    return { rows: await Promise.all(posts.map(titled)), next };
  }

  const entry = (post) =>
    h(
      "li",
      h(
        "div.lines",
        itemName(post.item, post.title),
        post.tags.length ? tagList(post.tags, user) : h("small.muted", "No tags"),
        post.machine_tags.length > 0 && h("small.muted", `Machine tags: ${post.machine_tags.join(", ")}`),
      ),
      h(
        "div.aside",
        h("small.muted", post.timestamp ? date(post.timestamp) : "Undated"),
        post.private && badge("Private"),
      ),
    );
  return paged(load, (posts) => (posts.length ? h("ol.entries", posts.map(entry)) : empty("No posts")));
}
