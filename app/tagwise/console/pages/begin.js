// What an empty database shows.

import { address } from "../address.js";
import { isAdmin } from "../api.js";
import { h } from "../ui/dom.js";
import { card } from "../ui/parts.js";

const step = (title, text, action) => h("li", h("h3", title), h("p.muted", text), action);

export function begin() {
  const upload = h("a.button.primary", { href: address("operations/import", { owner: "me" }) }, "Import a file");
  return card(
    { title: "Nothing is stored yet", text: "There are three ways to begin." },
    h(
      "ol.steps",
      step(
        "Bring your history",
        "Import your bookmarks as they were exported. Then Tagwise helps you tag those that have no tags.",
        isAdmin() ? upload : h("code", "tagwise import FILE"),
      ),
      step(
        "Save a first post",
        "Suggestions learn from it at once, before any training.",
        h("a.button", { href: address("try", { user: "me" }) }, "Save a post"),
      ),
      step("Look at a sample", "This serves generated bookmarks from a scratch database.", h("code", "tagwise demo")),
    ),
  );
}
