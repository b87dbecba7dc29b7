// What the tag input shows, and its keys and clicks. It follows the ARIA pattern of an editable combobox.

import { sheet } from "./styles.js";

const percent = (score) => (score < 0.005 ? "<1%" : `${Math.round(score * 100)}%`);

function make(name, part, attributes = {}, ...children) {
  const element = document.createElement(name);
  for (const [key, value] of Object.entries({ part, ...attributes })) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

/** A button that is no tab stop and leaves the caret where it is: the keyboard reaches its action by arrow keys. */
function button(part, label, action, ...children) {
  const element = make("button", part, { type: "button", tabindex: -1, "aria-label": label }, ...children);
  element.addEventListener("click", action);
  return element;
}

export class View {
  #tags = [];
  #suggestions = [];
  #completions = [];
  #options = [];
  #active = null;
  #open = false;
  #pressing = false;

  input = make("input", "input", {
    role: "combobox",
    "aria-autocomplete": "list",
    "aria-controls": "options",
    "aria-expanded": false,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: false,
    enterkeyhint: "enter",
    dir: "auto",
  });
  #chips = make("span", "chips", { role: "list", "aria-label": "Chosen tags" });
  #list = make("div", "listbox", { id: "options", role: "listbox", "aria-label": "Tags", tabindex: -1, hidden: "" });
  #offers = make("div", "suggestions", { class: "offers", role: "group", "aria-label": "Suggested tags" });
  #status = make("div", "status", { role: "status" });
  #frame = make("fieldset", "frame", { role: "presentation" });

  constructor(host, actions) {
    Object.assign(this, { host, actions });
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    this.#frame.append(make("div", "box", {}, this.#chips, this.input), this.#list, this.#offers);
    root.append(this.#frame, this.#status);
    this.#show(false);

    root.addEventListener("mousedown", (event) => event.target === this.input || event.preventDefault());
    // The first click of two moves another tag under the pointer.
    root.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
    host.addEventListener("click", (event) => {
      // On a phone, the keyboard would rise over the other suggestions.
      if (event.pointerType !== "touch" || !event.composedPath().includes(this.#offers)) this.input.focus();
    });
    this.input.addEventListener("blur", () => this.#pressing || this.#show(false));
    this.input.addEventListener("input", (event) => this.#typed(event.isComposing));
    this.input.addEventListener("compositionend", () => this.#typed(false));
    this.input.addEventListener("paste", (event) => this.#pasted(event));
    this.input.addEventListener("keydown", (event) => this.#pressed(event));
    this.#chips.addEventListener("keydown", (event) => this.#pressedOnChip(event));
  }

  get draft() {
    return this.input.value;
  }

  set draft(text) {
    this.input.value = text;
    this.#completions = [];
    this.#show(Boolean(text));
  }

  /** A label cannot point into a shadow tree, so its text is copied. */
  describe() {
    const { labels, placeholder, readOnly, required } = this.host;
    const label = this.host.getAttribute("aria-label") ?? labels[0]?.textContent.trim();
    Object.assign(this.input, { placeholder, readOnly, ariaLabel: label || "Tags", ariaRequired: required });
    this.#frame.disabled = this.host.matches(":disabled");
  }

  /** Closing the list moves what lies below it, so that waits until a click on Save has landed. */
  watchPointer(signal) {
    const released = () => {
      this.#pressing = false;
      if (this.#open && !this.input.matches(":focus")) this.#show(false);
    };
    addEventListener("mousedown", () => (this.#pressing = true), { capture: true, signal });
    for (const type of ["mouseup", "dragend", "contextmenu"]) {
      addEventListener(type, () => setTimeout(released), { capture: true, signal });
    }
  }

  announce(text) {
    this.#status.textContent = text;
  }

  showTags(tags) {
    this.#tags = tags;
    const chip = (tag) => {
      const remove = button("remove", `Remove ${tag}`, () => this.actions.remove(tag), "×");
      return make("span", "chip", { role: "listitem" }, make("bdi", "tag", {}, tag), remove);
    };
    this.#chips.replaceChildren(...tags.map(chip));
    this.input.setAttribute("aria-description", tags.length ? `Chosen: ${tags.join(", ")}` : "");
    this.showSuggestions(this.#suggestions);
  }

  showSuggestions(suggestions) {
    this.#suggestions = suggestions.filter(({ tag }) => !this.#tags.includes(tag));
    const offer = (entry) => {
      const element = button("suggestion", "", () => this.actions.choose(entry.tag));
      this.#explain(element, entry);
      element.ariaLabel = `Add ${[...element.querySelectorAll("[part]")].map((part) => part.textContent).join(", ")}`;
      return element;
    };
    this.#offers.replaceChildren(...this.#suggestions.map(offer));
    this.#show(this.#open, this.#active);
  }

  showCompletions(completions) {
    this.#completions = completions;
    this.#show(this.#open, this.#active);
    if (this.#open) this.announce(`Matching tags: ${completions.length}`);
  }

  #explain(element, { tag, score, reason, new: isNew }) {
    const name = document.createElement("span");
    name.append(make("bdi", "tag", {}, tag), isNew ? make("span", "new", {}, "new") : "");
    element.append(name);
    if (this.host.hasAttribute("explain")) {
      element.append(make("span", "reason", {}, reason?.text ?? ""), make("span", "score", {}, percent(score)));
    }
    element.title = [percent(score), reason?.text].filter(Boolean).join(" · ");
    element.style.setProperty("--score", score);
  }

  /** `active` is a tag and not a position, so that a reply cannot move another tag under the Enter key. */
  #show(open, active = null) {
    const completing = Boolean(this.draft.trim());
    this.#options = completing ? this.#completions : this.#suggestions;
    const at = this.#options.findIndex(({ tag }) => tag === active);
    const shown = open && this.#options.length > 0;
    this.#open = open;
    this.#active = shown && at >= 0 ? active : null;
    const option = (entry, index) => {
      const attributes = { id: `option-${index}`, role: "option", "aria-selected": index === at };
      const element = make("div", index === at ? "option active" : "option", attributes);
      this.#explain(element, entry);
      element.addEventListener("click", () => this.actions.complete(entry.tag));
      return element;
    };
    this.#list.replaceChildren(...(shown ? this.#options.map(option) : []));
    this.#list.hidden = !shown;
    this.#list.className = completing ? "completions" : "offers";
    // With nothing typed, the list holds the suggestions and takes their place.
    this.#offers.hidden = !this.#suggestions.length || (shown && !completing);
    this.input.setAttribute("aria-expanded", shown);
    if (this.#active === null) return this.input.removeAttribute("aria-activedescendant");
    this.input.setAttribute("aria-activedescendant", `option-${at}`);
    this.#list.children[at].scrollIntoView({ block: "nearest" });
  }

  #typed(composing) {
    if (!this.draft.trim()) this.#completions = [];
    this.#show(Boolean(this.draft.trim()));
    this.actions.typed(composing);
  }

  /** A text field would turn the line breaks of a pasted list into spaces. */
  #pasted(event) {
    const text = event.clipboardData.getData("text/plain").trim();
    if (!text.includes("\n") || this.input.readOnly) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = this.input;
    this.actions.commit(this.draft.slice(0, selectionStart) + text + this.draft.slice(selectionEnd));
  }

  #pressed(event) {
    // While composing, these keys belong to the input method. Safari reports its last one only by this code.
    if (event.isComposing || event.keyCode === 229) return;
    const { key } = event;
    if (this.input.readOnly && key !== "Enter") return;
    if (key === "Tab" && this.#active !== null) return this.actions.complete(this.#active);
    if (key === "ArrowDown" || key === "ArrowUp") {
      const tags = this.#options.map(({ tag }) => tag);
      const at = tags.indexOf(this.#active);
      const next = key === "ArrowDown" ? tags[(at + 1) % tags.length] : tags.at(Math.max(at, 0) - 1);
      this.#show(true, event.altKey ? this.#active : next);
    } else if (key === "Enter") {
      if (this.#active !== null) this.actions.complete(this.#active);
      else if (this.draft.trim()) this.actions.commit(this.draft);
      else if (!event.repeat) this.actions.submit();
    } else if (key === "Escape" && !this.#list.hidden) {
      this.#show(false);
    } else if (key === "Backspace" && !this.draft && this.#tags.length && !event.repeat) {
      this.actions.remove(this.#tags.at(-1));
    } else if (key === "ArrowLeft" && this.input.selectionEnd === 0 && this.#tags.length) {
      this.#chips.lastChild.lastChild.focus();
    } else {
      return;
    }
    event.preventDefault();
  }

  #pressedOnChip(event) {
    const chip = event.target.parentNode;
    if (event.key === "ArrowLeft") chip.previousSibling?.lastChild.focus();
    else if (event.key === "ArrowRight") (chip.nextSibling?.lastChild ?? this.input).focus();
    else if (event.key === "Backspace" || event.key === "Delete") event.target.click();
    else return;
    event.preventDefault();
  }
}
