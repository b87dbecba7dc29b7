// Saves a new post, or edits or deletes the one that the user has on the address.

import { api, ApiError, canWrite, userPath } from "../../api.js";
import { postsOf } from "../../posts.js";
import { checkbox, field, textInput } from "../../ui/controls.js";
import { debounced, fill, h } from "../../ui/dom.js";
import { count, date } from "../../ui/format.js";
import { acting, confirmed, note, toast } from "../../ui/states.js";
import { tagField } from "./tag-field.js";

/** Enter in a one-line field would submit a post that has no tags yet. */
function enterLeadsTo(next) {
  return (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    next.focus();
  };
}

/** Private until it is known that the user publishes most of their posts. */
function privacyBox(user) {
  const label = checkbox("private", "Private");
  const box = Object.assign(label.firstChild, { defaultChecked: true });
  api
    .get(userPath(user, "/profile"))
    .then(({ posts, private_posts: hidden }) => (box.defaultChecked = 2 * hidden >= posts))
    .catch(() => {});
  return [label, box];
}

/** `form.start(draft)` fills it in. `form.draft()` is what the person has entered, without what was loaded. */
export function postForm(user, onChange) {
  const posts = postsOf(user);
  const [hint, status, outlet] = [h("div"), h("div", { "aria-live": "polite" }), h("div")];
  const context = { "item-field": "url", "title-field": "heading", "new-tags": true };
  const tags = tagField(user, hint, { ...context, count: 6, placeholder: "Type, or choose below" });
  const title = textInput({ name: "heading", placeholder: "What the page is about", maxlength: 4096 });
  const url = textInput({ name: "url", placeholder: "https://example.org/page", maxlength: 8192, inputmode: "url" });
  const [privacy, box] = privacyBox(user);
  const remover = h("button", { type: "button", hidden: true, onclick: acting(remove, outlet) }, "Delete");
  /** The stored post that the form shows, and what the form took from it. */
  let loaded = null;
  let wantsPrivate = false;

  const item = () => (url.value === loaded?.post.item ? url.value : url.value.trim() || title.value.trim());
  const chosen = () => new FormData(form).getAll("tags");

  function draft() {
    const own = chosen().filter((tag) => !loaded?.tags.includes(tag));
    return { item: url.value, title: title.value === loaded?.title ? "" : title.value, tags: own, wantsPrivate };
  }

  function show(post) {
    const own = draft();
    const added = post?.tags.filter((tag) => !own.tags.includes(tag));
    loaded = post ? { post, tags: added, title: own.title ? null : post.title } : null;
    title.value = own.title || (post?.title ?? "");
    tags.tags = [...(post?.tags ?? []), ...own.tags];
    tags.setAttribute("item-text", post?.text ?? "");
    // Leaving a private post never unticks the box: its title or tags may still be in the form.
    if (post) box.checked = post.private || wantsPrivate;
    else if (box.defaultChecked && !box.checked) box.checked = true;
    remover.hidden = !post || !canWrite();
    const since = post?.timestamp && ` on ${date(post.timestamp)}`;
    fill(status, post && note("Saved already", since, ". You are editing that post."));
  }

  /** Resolves to the stored post on the address, having loaded it if it is another than the one on show. */
  async function look(asked = item()) {
    const post = asked ? await posts.get(asked) : undefined;
    if (asked === item() && post?.item !== loaded?.post.item) show(post);
    return post;
  }

  function clear() {
    form.reset();
    wantsPrivate = false;
    loaded = null;
    show();
  }

  function changed() {
    tags.refresh();
    onChange();
  }

  async function save() {
    if (!item()) throw new ApiError(422, "A post needs an address or a title.");
    const shown = loaded?.post.item;
    const before = await look();
    // Nobody saves over a post that they have not seen.
    if (before && before.item !== shown) return;
    const publishing = "Its title and tags will count in what other users are suggested and recommended.";
    if (before?.private && !box.checked && !(await confirmed("Make it public?", publishing, "Make public"))) return;
    const post = { item: before?.item ?? item(), title: title.value.trim(), tags: chosen(), private: box.checked };
    const saved = await posts.write(post);
    clear();
    changed();
    const undo = acting(() => (before ? posts.write(restored(before)) : posts.remove(saved.item)).then(changed));
    const what = `${saved.private ? "a private" : "a public"} post with ${count(saved.tags.length, "tag")}`;
    toast(`Saved ${what}. It counts already.`, h("button", { onclick: undo }, "Undo"));
  }

  async function remove() {
    const { post } = loaded;
    const text = `“${post.title || post.item}” and its ${count(post.tags.length, "tag")} will be gone for good.`;
    if (!(await confirmed("Delete this post?", text, "Delete"))) return;
    await posts.remove(post.item);
    clear();
    url.focus();
    changed();
    toast("Deleted the post.");
  }

  // Saving looks again, and reports what fails then.
  const lookQuietly = () => look().catch(() => {});
  const lookSoon = debounced(lookQuietly);
  url.addEventListener("input", lookSoon);
  title.addEventListener("input", () => url.value.trim() || lookSoon());
  url.addEventListener("keydown", enterLeadsTo(title));
  title.addEventListener("keydown", enterLeadsTo(tags));
  box.addEventListener("keydown", enterLeadsTo(tags));
  box.addEventListener("change", () => (wantsPrivate = box.checked));
  const form = h(
    "form.stack",
    { onsubmit: acting(save, outlet) },
    field("Address or item id", url),
    status,
    field("Title", title),
    field("Tags", tags),
    hint,
    outlet,
    h(
      "div.row.apart",
      canWrite() ? privacy : h("span.muted", "This key can only read."),
      h("div.row", remover, h("button.primary", { disabled: !canWrite() }, "Save post")),
    ),
  );

  function start(begun) {
    clear();
    [url.value, title.value, tags.tags] = [begun.item, begun.title ?? "", begun.tags ?? []];
    if (begun.wantsPrivate) box.checked = wantsPrivate = true;
    lookQuietly();
  }

  function edit(post) {
    Object.assign(url, { value: post.item, readOnly: true });
    show(post);
    status.hidden = true;
  }

  return Object.assign(form, { draft, start, edit, tagField: tags });
}

function restored({ item, tags, title, private: hidden, machine_tags }) {
  return { item, tags, title: title ?? "", private: hidden, machine_tags };
}
