// A long list that grows by a button.

import { fill, h } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { acting, region } from "./states.js";

/** A page of a list that is here as a whole. */
export function pageOf(all, offset = 0, size = 20) {
  return { rows: all.slice(offset, offset + size), next: offset + size < all.length ? offset + size : null };
}

/**
 * A region. `load(next)` gives `{rows, next}`: `next` is undefined for the first page, and null after the last.
 * `reload()` keeps the list as long as it has grown, and `restart()` is for a new question.
 */
export function paged(load, draw) {
  let pages = 1;

  async function extended({ rows, next }) {
    const page = await load(next);
    return { rows: [...rows, ...page.rows], next: page.next };
  }

  async function loadAll() {
    let list = await load();
    for (let page = 1; page < pages && list.next !== null; page++) list = await extended(list);
    return list;
  }

  function grown(list, box = h("div.stack")) {
    const more = acting(async () => {
      const longer = await extended(list);
      if (!box.isConnected) return;
      pages++;
      keepingFocus(box, () => grown(longer, box));
    });
    return fill(box, draw(list.rows), list.next !== null && h("button.more", { onclick: more }, "Show more"));
  }

  const element = region(loadAll, grown);
  element.restart = () => {
    pages = 1;
    return element.reload();
  };
  return element;
}
