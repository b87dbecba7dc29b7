// The items that a user dismissed, and bringing them back.

import { api, canWrite, userPath } from "../../api.js";
import { h } from "../../ui/dom.js";
import { paged, pageOf } from "../../ui/paged.js";
import { itemName } from "../../ui/parts.js";
import { acting, empty } from "../../ui/states.js";

/** A folded list, whose `reload()` asks again. */
export function dismissed(user, restore) {
  const summary = h("summary", "Dismissed");

  async function load(offset) {
    const { items, titles } = await api.get(userPath(user, "/dismissals"));
    const named = new Map(Object.entries(titles));
    summary.textContent = `Dismissed (${items.length})`;
    const entries = items.map((item) => ({ item, title: named.get(item) }));
    return pageOf(entries, offset);
  }

  function entry({ item, title }) {
    const attributes = { onclick: acting(() => restore(item)), "aria-label": `Bring back ${title ?? item}` };
    return h("li", h("div.lines", itemName(item, title)), canWrite() && h("button.small", attributes, "Bring back"));
  }

  const list = paged(load, (rows) => (rows.length ? h("ul.entries", rows.map(entry)) : empty("Nothing is dismissed")));
  return Object.assign(h("details", summary, list), { reload: list.reload });
}
