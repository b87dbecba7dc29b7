// A long list that grows by a button.

import { fill, h } from "./dom.js";
import { acting, region } from "./states.js";

/** A region. `load(next)` gives `{rows, next}`: `next` is undefined for the first page, and null after the last. */
export function paged(load, draw) {
  function grown({ rows, next }, box = h("div.stack")) {
    const more = acting(async () => {
      const page = await load(next);
      grown({ rows: [...rows, ...page.rows], next: page.next }, box);
      box.querySelector(".more")?.focus({ preventScroll: true });
    });
    return fill(box, draw(rows), next !== null && h("button.more", { onclick: more }, "Show more"));
  }
  return region(() => load(), grown);
}
