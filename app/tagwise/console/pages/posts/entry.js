// A post in a list, and the dialog that edits it.

import { canWrite } from "../../api.js";
import { postsOf } from "../../posts.js";
import { h } from "../../ui/dom.js";
import { date } from "../../ui/format.js";
import { badge, itemName, tagList } from "../../ui/parts.js";
import { acting, modal, toast } from "../../ui/states.js";
import { postForm } from "./form.js";

export const titleOf = (post) => post.title ?? post.catalogue_title;

/** The list may be old, so the post is read again. */
async function edit(user, item, onChange) {
  const post = await postsOf(user).get(item);
  if (!post) return onChange().then(() => toast("That post has been deleted."));
  const form = postForm(user, () => {
    dialog.close();
    onChange();
  });
  const close = h("button.quiet.small", { onclick: () => dialog.close(), "aria-label": "Close" }, "×");
  const dialog = modal("Edit a post", h("header.row.apart", h("h2", "Edit a post"), close), form);
  dialog.classList.add("wide");
  form.edit(post);
  form.tagField.focus();
}

export function postEntry(post, user, onChange) {
  const name = titleOf(post) ?? post.item;
  const onclick = acting(() => edit(user, post.item, onChange));
  return h(
    "li",
    h(
      "div.lines",
      itemName(post.item, titleOf(post)),
      post.tags.length ? tagList(post.tags, user) : h("small.muted", "No tags"),
      post.machine_tags.length > 0 && h("small.muted", `Machine tags: ${post.machine_tags.join(", ")}`),
    ),
    h(
      "div.aside",
      h("small.muted", post.timestamp ? date(post.timestamp) : "Undated"),
      post.private && badge("Private"),
    ),
    canWrite() && h("div.buttons", h("button.quiet.small", { onclick, "aria-label": `Edit ${name}` }, "Edit")),
  );
}
