// What makes a custom element act as an <input> does in a form.

const TEXTS = { name: "name", placeholder: "placeholder", defaultValue: "value" };
const FLAGS = { disabled: "disabled", readOnly: "readonly", required: "required", multiple: "multiple" };
const FROM_INTERNALS = ["form", "labels", "validity", "validationMessage", "willValidate"];

export const INPUT_ATTRIBUTES = [...Object.values(TEXTS), ...Object.values(FLAGS)];

/** Give a class the properties of an input. `internalsOf(element)` is the element's ElementInternals. */
export function actAsInput({ prototype }, internalsOf) {
  for (const [property, attribute] of Object.entries(TEXTS)) {
    Object.defineProperty(prototype, property, {
      get() {
        return this.getAttribute(attribute) ?? "";
      },
      set(text) {
        this.setAttribute(attribute, text);
      },
    });
  }
  for (const [property, attribute] of Object.entries(FLAGS)) {
    Object.defineProperty(prototype, property, {
      get() {
        return this.hasAttribute(attribute);
      },
      set(on) {
        this.toggleAttribute(attribute, Boolean(on));
      },
    });
  }
  for (const property of FROM_INTERNALS) {
    Object.defineProperty(prototype, property, {
      get() {
        return internalsOf(this)[property];
      },
    });
  }
  for (const method of ["checkValidity", "reportValidity"]) {
    prototype[method] = function () {
      return internalsOf(this)[method]();
    };
  }
}

/** A plain input inside the element serves until the script runs, and for good if it never loads. */
export function adoptFallback(host) {
  const fallback = host.querySelector("input");
  if (!fallback) return;
  const focused = fallback.matches(":focus");
  fallback.remove();
  for (const name of ["id", "form", "aria-label", ...INPUT_ATTRIBUTES]) {
    if (fallback.hasAttribute(name) && !host.hasAttribute(name)) host.setAttribute(name, fallback.getAttribute(name));
  }
  if (fallback.value !== fallback.defaultValue) host.value = fallback.value;
  if (focused) host.focus();
  // Chromium knows a form by the names of its first plain fields, and refills it after Back only if they were the
  // same when the page was left as when it was parsed.
  fallback.hidden = fallback.disabled = true;
  addEventListener("pagehide", () => host.append(fallback));
  addEventListener("pageshow", () => fallback.remove());
}

/** As in any text field, Enter presses the form's first submit button. */
export function submit(form) {
  const button = [...(form?.elements ?? [])].find((field) => field.type === "submit");
  if (button) button.click();
  else form?.requestSubmit();
}
