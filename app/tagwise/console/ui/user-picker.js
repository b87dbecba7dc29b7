// Names a user. Any id can be typed; an admin key also gets a list of matches.

import { api, isAdmin, session } from "../api.js";
import { textInput } from "./controls.js";
import { debounced, fill, h, newId } from "./dom.js";
import { count } from "./format.js";

export function userPicker(label, user, placeholder, onPick) {
  const list = h("datalist", { id: newId() });
  const bound = session.key.user !== null;
  const input = textInput({ id: newId(), list: list.id, value: user, placeholder, maxlength: 255, readonly: bound });

  async function offer() {
    const q = input.value;
    // The list is only a convenience, and the page itself reports an outage.
    const { users = [] } = await api.get("users", { q, n: 20 }).catch(() => ({}));
    if (q === input.value)
      fill(
        list,
        users.map((it) => h("option", { value: it.user }, count(it.posts, "post"))),
      );
  }

  if (isAdmin()) for (const type of ["focus", "input"]) input.addEventListener(type, debounced(offer));
  input.addEventListener("change", () => onPick(input.value));
  return h("div.picker", h("label", { for: input.id }, label), input, list);
}
