// A save form, built on the same tag input that sites use.

import "../../tagwise-input.js";
import { api, ApiError, authorization, canWrite, session, userPath } from "../../api.js";
import { checkbox, field, segmented, textInput } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { card } from "../../ui/parts.js";
import { acting, confirmed, problem, toast } from "../../ui/states.js";

function tagInput(user, hint) {
  const input = h("tagwise-input", {
    user,
    name: "tags",
    multiple: true,
    explain: true,
    count: 6,
    placeholder: "Type, or choose below",
    "item-field": "url",
    "title-field": "heading",
  });
  input.headers = authorization();
  input.addEventListener("tagwise-suggestions", ({ detail: { tags } }) => {
    fill(hint, !tags.length && h("p.muted.small", "Nothing to suggest yet. Type a tag and press Enter."));
  });
  input.addEventListener("tagwise-error", ({ detail: { status, message } }) => {
    if (status === 401) session.dispatchEvent(new Event("refused"));
    fill(
      hint,
      problem(
        `No suggestions. ${message}`,
        h("button", { type: "button", onclick: () => input.refresh() }, "Try again"),
      ),
    );
  });
  return input;
}

/** The card's `start(item, title)` begins a post on that item. */
export function composer(user, onChange) {
  const path = userPath(user, "/posts");
  const [hint, outlet] = [h("div"), h("div")];
  const url = textInput({ name: "url", placeholder: "https://example.org/page", maxlength: 8192, inputmode: "url" });
  const title = textInput({ name: "heading", placeholder: "What the page is about", maxlength: 4096 });
  const tags = tagInput(user, hint);

  function changed() {
    tags.refresh();
    onChange();
  }

  async function save() {
    const data = new FormData(form);
    const item = url.value.trim() || title.value.trim();
    if (!item) throw new ApiError(422, "A post needs an address or a title.");
    const [stored] = (await api.get(path, { item })).posts;
    const text = `This user has a post on it already, with the tags: ${stored?.tags.join(", ")}.`;
    if (stored?.tags.length && !(await confirmed("Replace its tags?", text, "Replace"))) return;
    // Null keeps what is stored or the site's default, so an unticked box never publishes a private post.
    const post = {
      item,
      title: title.value.trim() || null,
      tags: data.getAll("tags"),
      private: data.has("private") || null,
    };
    const saved = await api.post(path, post);
    form.reset();
    changed();
    const undo = acting(() => api.delete(path, { item }).then(changed));
    const what = `${saved.private ? "a private" : "a public"} post with ${count(saved.tags.length, "tag")}`;
    toast(`Saved ${what}. It counts already.`, !stored && h("button", { onclick: undo }, "Undo"));
  }

  const form = h(
    "form.stack",
    { onsubmit: acting(save, outlet) },
    field("Address or item id", url),
    field("Title", title),
    field("Tags", tags),
    hint,
    outlet,
    h(
      "div.row.apart",
      canWrite() ? checkbox("private", "Private") : h("span.muted", "This key can only read."),
      h("button.primary", { disabled: !canWrite() }, "Save post"),
    ),
  );
  const choose = (strategy) => tags.setAttribute("strategy", strategy);
  const tools = segmented("Method for tags", { blend: "Blend", rules: "Rules only" }, "blend", choose);
  const element = card({ title: "Suggested tags", tools }, form);
  element.start = (item, heading) => {
    url.value = item;
    title.value = heading ?? "";
    tags.tags = [];
    tags.focus();
  };
  return element;
}
