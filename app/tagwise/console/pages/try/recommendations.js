// What one user is recommended, by the blend or by the second paper's score.

import { api, canWrite, userPath } from "../../api.js";
import { segmented } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { paged } from "../../ui/paged.js";
import { card, itemName } from "../../ui/parts.js";
import { acting, empty, toast } from "../../ui/states.js";
import { dismissed } from "./dismissed.js";

const PAGE = 9;
const DEEPEST = 1000;
const METHODS = {
  blend: { label: "Blend", query: { strategy: "blend" } },
  recency: { label: "Tag recency", query: { strategy: "recency" } },
  timeless: { label: "No recency", query: { strategy: "recency", alpha: 1 } },
};

/** The card's `reload()` asks again. */
export function recommendations(user, onTag) {
  const dismissals = userPath(user, "/dismissals");
  const reloadBoth = () => Promise.all([list.reload(), gone.reload()]);
  const restore = (item) => api.delete(dismissals, { item }).then(reloadBoth);
  const gone = dismissed(user, restore);
  let method = "blend";

  async function load(offset = 0) {
    const query = { ...METHODS[method].query, n: PAGE + 1, offset };
    const { items } = await api.get(userPath(user, "/recommendations"), query);
    return { rows: items.slice(0, PAGE), next: items.length > PAGE && offset < DEEPEST ? offset + PAGE : null };
  }

  function entry({ item, title, score, reason }, index) {
    const name = title || item;
    const undo = acting(() => restore(item));
    const dismiss = acting(async () => {
      await api.put(dismissals, undefined, { item });
      toast("Dismissed for this user.", h("button", { onclick: undo }, "Undo"));
      await reloadBoth();
    });
    return h(
      "li",
      h("span.rank", { title: `Score ${score.toPrecision(3)}` }, index + 1),
      h("div.lines", itemName(item, title), h("small.muted", reason.text)),
      h(
        "div.buttons",
        h("button.quiet.small", { onclick: () => onTag(item, title), "aria-label": `Tag ${name}` }, "Tag"),
        canWrite() &&
          h("button.quiet.small", { onclick: dismiss, "aria-label": `Dismiss ${name}`, title: "Dismiss" }, "×"),
      ),
    );
  }

  const list = paged(load, (rows) =>
    rows.length
      ? h("ol.entries", rows.map(entry))
      : empty("Nothing to recommend", "Recommendations come from other people's public posts and the catalogue."),
  );
  const labels = Object.fromEntries(Object.entries(METHODS).map(([name, { label }]) => [name, label]));
  const tools = segmented("Method for items", labels, method, (chosen) => {
    method = chosen;
    list.restart();
  });
  return Object.assign(card({ title: "Recommendations", tools }, list, gone), { reload: list.reload });
}
