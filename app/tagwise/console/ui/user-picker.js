// Names a user. Any id can be typed; an admin key also gets a list of matches.

import { api, isAdmin, session } from "../api.js";
import { textInput } from "./controls.js";
import { debounced, fill, h, newId } from "./dom.js";
import { count, visible } from "./format.js";

/** `input.user()` is the id without stray spaces, unless it was given, or is listed, with them. */
export function userInput(attributes, listing = true) {
  const list = h("datalist", { id: newId() });
  const input = textInput({ id: newId(), list: list.id, maxlength: 255, ...attributes });
  const known = () => [input.defaultValue, ...[...list.options].map(({ value }) => value)];
  input.user = () => (known().includes(input.value) ? input.value : input.value.trim());

  async function offer() {
    const q = input.value;
    // The list is only a convenience, and the page itself reports an outage.
    const { users = [] } = await api.get("users", { q: q.trim(), n: 20 }).catch(() => ({}));
    const option = ({ user, posts }) =>
      h("option", { value: user }, visible(user) !== user && `${visible(user)}, `, count(posts, "post"));
    if (q === input.value && input.isConnected) input.after(fill(list, users.map(option)));
  }

  if (listing && isAdmin()) for (const type of ["focus", "input"]) input.addEventListener(type, debounced(offer));
  return input;
}

export function userPicker(label, user, placeholder, onPick) {
  const input = userInput({ value: user, placeholder, readonly: session.key.user !== null });
  input.addEventListener("change", () => onPick((input.value = input.user())));
  const odd = user && visible(user) !== user && h("bdi.badge", visible(user));
  return h("div.picker", h("label", { for: input.id }, label), input, odd);
}
