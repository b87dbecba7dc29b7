// One untagged post, and the tags to choose from.

import { field } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { date } from "../../ui/format.js";
import { badge, itemName, meter } from "../../ui/parts.js";
import { titleOf } from "../posts/entry.js";
import { tagField } from "../posts/tag-field.js";

const MOST = 9;
const EXCERPT = 600;

/** Machine tags come from elsewhere or from an earlier run, so one that is not suggested now has no score. */
function offers({ post, suggestions }) {
  const taken = new Set([...suggestions.map(({ tag }) => tag), ...post.rejected_tags].map((tag) => tag.toLowerCase()));
  const stored = post.machine_tags.filter((tag) => !taken.has(tag.toLowerCase()));
  return [...suggestions, ...stored.map((tag) => ({ tag, reason: { text: "A machine tag of this post" } }))];
}

function heading(post) {
  const details = [post.timestamp && date(post.timestamp), titleOf(post) && post.item.replace(/^https?:\/\//i, "")];
  return h(
    "div.lines.reviewed",
    h("h3", itemName(post.item, titleOf(post))),
    h("small.muted.one-line", details.filter(Boolean).join(" · ")),
    post.text && h("p.muted.excerpt", { dir: "auto" }, post.text.slice(0, EXCERPT)),
  );
}

/** A form with `chosen()`, `offered`, `toggle(index)`, `tickFrom(score)` and `other`, the field for further tags. */
export function choices(user, review, onsubmit) {
  const { post } = review;
  const offered = offers(review);
  const boxes = offered.map(({ tag }) => h("input", { type: "checkbox", name: "tags", value: tag }));
  const choice = ({ tag, score, reason, new: isNew }, at) =>
    h(
      "label",
      boxes[at],
      h("div.lines", h("span.row", h("bdi", tag), isNew && badge("new", "good")), h("small.muted", reason.text)),
      score !== undefined && meter(score),
      h("kbd", { "aria-hidden": "true" }, at < MOST && at + 1),
    );
  const hint = h("div");
  const context = { item: post.item, "item-title": titleOf(post) };
  const other = tagField(user, hint, { ...context, count: 0, placeholder: "Type a tag" });
  const list = offered.length
    ? h("div.choices", { role: "group", "aria-label": "Suggested tags" }, offered.map(choice))
    : h("p.muted", "There is nothing to suggest for this post. Tags that you type are learned from at once.");
  const form = h("form.stack", { onsubmit }, heading(post), list, field("Other tags", other), hint);
  return Object.assign(form, {
    other,
    offered: offered.map(({ tag }) => tag),
    chosen: () => new FormData(form).getAll("tags"),
    toggle: (at) => boxes[at]?.click(),
    tickFrom: (least) => offered.forEach(({ score }, at) => (boxes[at].checked = score >= least)),
  });
}
