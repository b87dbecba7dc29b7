// The site's official tags, and those that it blocks.

import { api } from "../../api.js";
import { checkbox, field, searchBox, textInput } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { paged, pageOf } from "../../ui/paged.js";
import { card, tagLink } from "../../ui/parts.js";
import { acting, empty, region, toast } from "../../ui/states.js";
import { identity } from "../../tagwise-input/text.js";

const PATH = "admin/vocabulary";
const lines = (text) => text.split("\n").filter((line) => line.trim());

/** An entry that is there already keeps its place, and its description unless it is given one. */
function withEntries(entries, added) {
  const all = new Map(entries.map((entry) => [identity(entry.tag), entry]));
  for (const entry of added) all.set(identity(entry.tag), { ...all.get(identity(entry.tag)), ...entry });
  return [...all.values()];
}

/** The service names what it refuses by its place in the request. */
function naming(message, { tags, blocked }) {
  return message
    .replace(/^closed:/, "A vocabulary of official tags only")
    .replace(/^tags\[(\d+)\]\.tag:/, (_, at) => `“${tags[at].tag}”`)
    .replace(/^tags\[(\d+)\]\.description:/, (_, at) => `The description of “${tags[at].tag}”:`)
    .replace(/^blocked\[(\d+)\]:/, (_, at) => `“${blocked[at]}”:`);
}

function adding(verb, fields, add) {
  const outlet = h("div");
  const onsubmit = acting(({ target }) => add().then(() => target.reset()), outlet);
  return h("form.stack", { onsubmit }, fields, outlet, h("div.row", h("button", verb)));
}

function officialCards(current, change) {
  const [name, description] = [textInput({ required: true, maxlength: 200 }), textInput({ spellcheck: "true" })];
  const many = h("textarea", { required: true, rows: 4 });
  const add = (entries) => change(({ tags }) => ({ tags: withEntries(tags, entries) }));
  let q = "";

  function entry(shown) {
    const { tag } = shown;
    const edit = () => {
      [name.value, description.value] = [tag, shown.description ?? ""];
      description.focus();
    };
    const remove = acting(async () => {
      await change(({ tags }) => ({ tags: tags.filter((other) => other.tag !== tag) }));
      toast(`“${tag}” is no longer official.`, h("button", { onclick: acting(() => add([shown])) }, "Undo"));
    });
    return h(
      "li",
      h("div.lines", h("span.tags", tagLink(tag)), h("small.muted", { dir: "auto" }, shown.description)),
      h(
        "div.buttons",
        h("button.quiet.small", { onclick: edit, "aria-label": `Edit ${tag}` }, "Edit"),
        h("button.quiet.small", { onclick: remove, "aria-label": `Remove ${tag}`, title: "Remove" }, "×"),
      ),
    );
  }

  const found = () => current().tags.filter(({ tag }) => identity(tag).includes(q));
  const none = () => (q ? empty("No tag matches") : empty("No official tags", "People tag in their own words."));
  const list = paged(
    (offset) => pageOf(found(), offset),
    (rows) => (rows.length ? h("ul.entries", rows.map(entry)) : none()),
  );
  const tools = searchBox("Search official tags", q, (text) => {
    q = identity(text);
    list.restart();
  });
  const pasted = (line) => {
    const [tag, about] = line.split("\t");
    return { tag, ...(about && { description: about }) };
  };
  const hint = "One a line. Two columns pasted from a spreadsheet give descriptions too.";
  const forms = [
    adding("Save tag", [field("Tag", name), field("Description", description, "What it is for, in a sentence.")], () =>
      add([{ tag: name.value, description: description.value.trim() || null }]),
    ),
    h(
      "details",
      h("summary", "Add many"),
      adding("Add tags", field("Tags to add", many, hint), () => add(lines(many.value).map(pasted))),
    ),
  ];
  const text = "They can be suggested before anybody has used them.";
  return [
    list,
    card({ title: "Official tags", text, tools }, closing(current, change), list),
    card({ title: "Add or edit" }, forms),
  ];
}

function closing(current, change) {
  const label = checkbox("closed", "Suggest only official tags");
  const box = Object.assign(label.firstChild, { checked: current().closed });
  const save = acting(() => change(() => ({ closed: box.checked })));
  box.addEventListener("change", (event) => save(event).then(() => (box.checked = current().closed)));
  return label;
}

function blockedCard(current, change) {
  const more = h("textarea", { required: true, rows: 2 });
  const block = (tags) =>
    change(({ blocked }) => ({
      blocked: [...new Map([...blocked, ...tags].map((it) => [identity(it), it])).values()],
    }));
  const entry = (tag) => {
    const onclick = acting(async () => {
      await change(({ blocked }) => ({ blocked: blocked.filter((other) => other !== tag) }));
      toast(`“${tag}” is no longer blocked.`, h("button", { onclick: acting(() => block([tag])) }, "Undo"));
    });
    return h("button", { onclick, "aria-label": `Unblock ${tag}` }, h("bdi", tag), h("span.muted", "×"));
  };
  const list = paged(
    (offset) => pageOf(current().blocked, offset, 60),
    (tags) => (tags.length ? h("div.cloud", tags.map(entry)) : h("p.muted", "None is blocked.")),
  );
  const form = adding("Block", field("Tags to block", more, "One a line."), () => block(lines(more.value)));
  return [list, card({ title: "Blocked tags", text: "They are never suggested. Posts keep them." }, list, form)];
}

function editor(vocabulary) {
  const current = () => vocabulary;

  /** The whole is replaced, so it is read again first, to keep what others have changed since the page was drawn. */
  async function change(edit) {
    const stored = await api.get(PATH);
    const wanted = { ...stored, ...edit(stored) };
    vocabulary = await api.put(PATH, wanted).catch((error) => {
      throw Object.assign(error, { message: naming(error.message, wanted) });
    });
    await Promise.all([officialList.reload(), blockedList.reload()]);
  }

  const [officialList, official, forms] = officialCards(current, change);
  const [blockedList, blocked] = blockedCard(current, change);
  return h("div.columns.lead.top-aligned", official, h("div.stack", forms, blocked));
}

export const vocabularySection = () => region(() => api.get(PATH), editor);
