// Keeps the keyboard's place.

const CONTROLS = "a[href], button, input, select, summary, textarea";
const ROWS = "li, tbody tr";
const all = (within, selector) => [...within.querySelectorAll(selector)];

/** After `redraw()`, the focus goes to the control that has taken the focused one's place, else to `element`. */
export function keepingFocus(element, redraw) {
  const focused = document.activeElement;
  if (!element.contains(focused)) return redraw();
  const rowAt = all(element, ROWS).indexOf(focused.closest(ROWS));
  // Counted from the end, where a row's buttons follow any number of links.
  const controls = all(rowAt < 0 ? element : focused.closest(ROWS), CONTROLS);
  const fromEnd = controls.includes(focused) ? controls.indexOf(focused) - controls.length : null;
  redraw();
  if (focused.isConnected) return focused.focus({ preventScroll: true });
  const rows = all(element, ROWS);
  const row = rowAt < 0 ? element : (rows[rowAt] ?? rows.at(-1));
  element.tabIndex = -1;
  ((row && fromEnd && all(row, CONTROLS).at(fromEnd)) || element).focus({ preventScroll: true });
}

/** Single keys that work anywhere on the page while `element` is on it, except where they have a job already. */
export function shortcuts(element, actions) {
  const taken = (key) =>
    `dialog, select, tagwise-input, textarea, input:not([type=checkbox], [type=radio], [type=range])${
      key === "Enter" ? ", a, button, summary" : ""
    }`;
  document.addEventListener("keydown", function pressed(event) {
    if (!element.isConnected) return document.removeEventListener("keydown", pressed);
    const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
    if (ctrlKey || metaKey || altKey || target.closest(taken(key)) || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    if (!repeat) actions[key]();
  });
}
