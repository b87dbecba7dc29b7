// Likely duplicates, merging them, and undoing a merge.

import { api, isAdmin } from "../../api.js";
import { field, textInput } from "../../ui/controls.js";
import { h, newId } from "../../ui/dom.js";
import { count, number } from "../../ui/format.js";
import { paged } from "../../ui/paged.js";
import { card, tagLink, when } from "../../ui/parts.js";
import { acting, confirmed, empty, region, toast } from "../../ui/states.js";

function group({ tags, into, reason }, merge) {
  const name = newId();
  const option = ({ tag, posts }) => {
    const radio = isAdmin() && h("input", { type: "radio", name, checked: tag === into, onchange: () => (into = tag) });
    return h("label", radio, h("bdi", tag), " ", h("small.muted", number(posts)));
  };
  const onclick = acting(() =>
    merge(
      tags.map(({ tag }) => tag).filter((tag) => tag !== into),
      into,
    ),
  );
  const spellings = h("div.cloud", { role: "group", "aria-label": "The spelling to keep" }, tags.map(option));
  return h(
    "li",
    h("div.lines", spellings, h("small.muted", reason.text)),
    isAdmin() && h("button.small", { onclick }, "Merge"),
  );
}

function mergeList(merges, user, undo) {
  if (!merges.length) return empty("No merges", "A merge rewrites no post, so it can always be undone.");
  const entry = ({ id, tags, into, created_at: created }) => {
    const names = h(
      "span.tags",
      tags.map((tag) => h("bdi.tag", tag)),
      h("span.muted", "→"),
      tagLink(into, user),
    );
    const button = h(
      "button.small",
      { onclick: acting(() => undo(id)), "aria-label": `Undo the merge into ${into}` },
      "Undo",
    );
    return h("li", h("div.lines", names, h("small.muted", `Merge ${id} · `, when(created))), button);
  };
  return h("ul.entries", merges.map(entry));
}

function mergeForm(merge) {
  const [tag, into] = [textInput({ required: true }), textInput({ required: true })];
  const outlet = h("div");
  const onsubmit = acting(
    ({ target }) => merge([tag.value], into.value).then((done) => done && target.reset()),
    outlet,
  );
  return h(
    "form.stack",
    { onsubmit },
    field("Tag", tag),
    field("Becomes", into),
    outlet,
    h("div.row", h("button", "Merge tags")),
  );
}

async function confirmMerge(tags, into, user) {
  const uses = await Promise.all(tags.map((tag) => api.get("tags/related", { tag, user, n: 1 })));
  const listed = tags.map((tag, at) => `“${tag}” is on ${count(uses[at].posts, "post")}`).join(", and ");
  const text = `${listed} that this page counts. The merge applies to every user, also in private and later posts.`;
  return confirmed(`Merge into “${into.trim()}”?`, text, "Merge");
}

export function duplicatesSection({ user }) {
  const reload = () => Promise.all([found.reload(), merges.reload()]);

  async function merge(tags, into) {
    if (!(await confirmMerge(tags, into, user))) return false;
    const merged = await api.post("admin/tags/merge", { tags, into });
    toast(`Merged into “${merged.into}”.`, h("button", { onclick: acting(() => undo(merged.id)) }, "Undo"));
    await reload();
    return true;
  }

  async function load(offset) {
    const { groups, next } = await api.get("tags/duplicates", { user, n: 10, offset });
    return { rows: groups, next };
  }

  const found = paged(load, (groups) =>
    groups.length
      ? h(
          "ul.entries",
          groups.map((it) => group(it, merge)),
        )
      : empty("No likely duplicates"),
  );
  const text = isAdmin()
    ? "Choose the spelling to keep. A merge applies to every user."
    : "Merging needs an admin key.";
  const duplicates = card({ title: "Likely duplicates", text }, found);
  if (!isAdmin()) return duplicates;
  const undo = (id) => api.delete(`admin/tags/merges/${id}`).then(reload);
  const merges = region(
    () => api.get("admin/tags/merges"),
    (answer) => mergeList(answer.merges, user, undo),
  );
  const side = h(
    "div.stack",
    card({ title: "Merges in force" }, merges),
    card({ title: "Merge any two" }, mergeForm(merge)),
  );
  return h("div.columns.lead.top-aligned", duplicates, side);
}
