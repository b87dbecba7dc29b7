// Form controls.

import { debounced, h, newId } from "./dom.js";

export function field(label, control, hint) {
  control.id ||= newId();
  const described = hint && h("small.muted", { id: newId() }, hint);
  if (described) control.setAttribute("aria-describedby", described.id);
  return h("div.field", h("label", { for: control.id }, label), control, described);
}

export const textInput = (attributes) => h("input", { autocomplete: "off", spellcheck: "false", ...attributes });
export const checkbox = (name, label) => h("label.check", h("input", { type: "checkbox", name }), label);

export function select(name, labels) {
  return h(
    "select",
    { name },
    labels.map(([value, label]) => h("option", { value }, label)),
  );
}

export function searchBox(label, value, onSearch) {
  const oninput = debounced(() => input.isConnected && onSearch(input.value));
  const input = textInput({ type: "search", "aria-label": label, placeholder: label, maxlength: 200, value, oninput });
  return input;
}

/** Radio buttons that look like one switch. `labels` maps each value to its text. */
export function segmented(label, labels, chosen, onChoose) {
  const name = newId();
  const option = ([value, text]) =>
    h("label", h("input", { type: "radio", name, checked: value === chosen, onchange: () => onChoose(value) }), text);
  return h("div.segmented", { role: "radiogroup", "aria-label": label }, Object.entries(labels).map(option));
}
