// Loading, empty and error states, which every part of a page shares.

import { fill, h } from "./dom.js";
import { keepingFocus } from "./focus.js";

export const empty = (title, ...rest) => h("div.empty", h("strong", title), rest.length > 0 && h("p", rest));
export const problem = (message, ...rest) => h("div.notice.bad", { role: "alert" }, h("span", message), rest);
export const note = (...children) => h("div.notice", h("span", children));
export const loading = () => h("div.loading", { role: "img", "aria-label": "Loading" }, h("i"), h("i"), h("i"));

/**
 * An element that shows `draw(await load())`. Its `reload()` keeps what is shown until the answer comes, and
 * drops the answer to any earlier load.
 */
export function region(load, draw) {
  const element = h("div.region", loading());
  let latest = 0;
  element.reload = async () => {
    const mine = ++latest;
    element.ariaBusy = "true";
    let content;
    try {
      const answer = await load();
      if (mine === latest) content = draw(answer);
    } catch (error) {
      if (error.status === undefined) reportError(error);
      content = problem(error.message, h("button", { type: "button", onclick: element.reload }, "Try again"));
    }
    if (mine === latest) keepingFocus(element, () => (fill(element, content).ariaBusy = "false"));
  };
  element.reload();
  return element;
}

export function toast(message, ...actions) {
  const element = h("div.toast", h("span", message), actions);
  element.addEventListener("click", (event) => event.target.closest("button") && element.remove());
  fill(document.querySelector(".toasts"), element);
  setTimeout(() => element.remove(), element.querySelector("button") ? 20_000 : 8000);
}

/** A handler for a click or a submit. It runs once at a time, and shows a failure in `outlet` or as a toast. */
export function acting(action, outlet) {
  let running = false;
  return async (event) => {
    event.preventDefault();
    if (running) return;
    // A disabled button would lose the keyboard's focus.
    const button = event.submitter ?? event.currentTarget;
    running = button.ariaDisabled = true;
    if (outlet) fill(outlet);
    try {
      await action(event);
    } catch (error) {
      if (error.status === undefined) reportError(error);
      if (outlet) fill(outlet, problem(error.message));
      else toast(error.message);
    } finally {
      running = button.ariaDisabled = false;
    }
  };
}

export function modal(label, ...children) {
  const dialog = h("dialog", { "aria-label": label, onclose: () => dialog.remove() }, children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Ask before something that is hard to take back. A field among `details` must be valid to go on. */
export function confirmed(title, text, verb, ...details) {
  const cancel = h("button", { onclick: () => dialog.close(), autofocus: true }, "Cancel");
  const agree = h("button.primary", { onclick: () => valid() && dialog.close("yes") }, verb);
  const valid = () => dialog.querySelector("input")?.reportValidity() ?? true;
  const dialog = modal(title, h("div", h("h2", title), h("p.muted", text)), details, h("footer", cancel, agree));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
