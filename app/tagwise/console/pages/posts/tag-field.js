// The tag input that sites use, signed in as the console is.

import "../../tagwise-input.js";
import { authorization, session } from "../../api.js";
import { fill, h } from "../../ui/dom.js";
import { problem } from "../../ui/states.js";

/** `hint` is the element that says why there are no suggestions. */
export function tagField(user, hint, attributes) {
  const input = h("tagwise-input", { user, name: "tags", multiple: true, explain: true, ...attributes });
  input.headers = authorization();
  input.addEventListener("tagwise-suggestions", ({ detail: { tags } }) => {
    fill(hint, !tags.length && h("p.muted.small", "Nothing to suggest yet. Type a tag and press Enter."));
  });
  input.addEventListener("tagwise-error", ({ detail: { status, message } }) => {
    if (status === 401) session.dispatchEvent(new Event("refused"));
    const again = h("button", { type: "button", onclick: () => fill(hint) && input.refresh() }, "Try again");
    fill(hint, problem(`No suggestions. ${message}`, again));
  });
  return input;
}
