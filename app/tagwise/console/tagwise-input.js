// <tagwise-input>: a form field for tags, with suggestions and ranked completion. See docs/console.md.

import { Asker } from "./tagwise-input/asker.js";
import { actAsInput, adoptFallback, INPUT_ATTRIBUTES, submit } from "./tagwise-input/control.js";
import { CONTEXT, contextField, request } from "./tagwise-input/request.js";
import { distinct, identity, split, splitTyped, tidy } from "./tagwise-input/text.js";
import { View } from "./tagwise-input/view.js";

const FIELD = [...INPUT_ATTRIBUTES, "separator", "aria-label", "explain"];
const REQUEST = ["service", "user", "api-key", "endpoint", "count", "strategy", "own-only", "new-tags", "min-score"];
const COMPLETIONS = 8;

export class TagwiseInput extends HTMLElement {
  static formAssociated = true;
  static observedAttributes = [...FIELD, ...REQUEST, ...Object.values(CONTEXT)];
  static {
    actAsInput(this, (element) => element.#internals);
  }

  /** Sent with every request: a proxy's CSRF token, or a key that should stay out of the page's markup. */
  headers = {};

  #tags = [];
  #customError = "";
  #connection;
  #internals = this.attachInternals();
  #view = new View(this, {
    complete: (tag) => this.#add([tag]),
    choose: (tag) => this.#choose(tag),
    remove: (tag) => this.#remove(tag),
    commit: (text) => this.#add(splitTyped(text, this.#separator)),
    typed: (composing) => this.#typed(composing),
    submit: () => submit(this.form),
  });
  #suggester = new Asker(
    () => request(this, Number(this.getAttribute("count") ?? 5)),
    (answer) => {
      this.#view.showSuggestions(this.#offers(answer));
      this.#emit("tagwise-suggestions", answer);
    },
    (problem) => {
      this.#view.showSuggestions([]);
      this.#emit("tagwise-error", problem);
    },
  );
  #completer = new Asker(
    () => request(this, COMPLETIONS, tidy(this.#view.draft)),
    (answer) => this.#view.showCompletions(this.#offers(answer)),
    (problem) => {
      this.#view.showCompletions([]);
      this.#emit("tagwise-error", problem);
    },
  );

  get tags() {
    return [...this.#tags];
  }

  set tags(tags) {
    this.#completer.cancel();
    this.#view.draft = "";
    this.#set(tags);
  }

  /** What the form submits. It includes a tag that is typed but not yet entered. */
  get value() {
    return this.#submitted().join(this.#separator);
  }

  set value(text) {
    this.tags = split(text, this.#separator);
  }

  focus(options) {
    this.#view.input.focus(options);
  }

  setCustomValidity(message) {
    this.#customError = message;
    this.#publish();
  }

  /** Ask for suggestions again, as after the user's posts have changed. */
  refresh(delay = 0) {
    if (this.isConnected && this.#editable) this.#suggester.ask(delay);
  }

  connectedCallback() {
    adoptFallback(this);
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const watched = (field) => Object.keys(CONTEXT).some((name) => contextField(this, name) === field);
    this.getRootNode().addEventListener("input", (event) => watched(event.target) && this.refresh(150), { signal });
    // After Back, the browser fills in the other fields without any event of theirs.
    addEventListener("pageshow", () => this.refresh(), { signal });
    this.#view.watchPointer(signal);
    this.#update();
  }

  disconnectedCallback() {
    this.#connection.abort();
    this.#suggester.cancel();
    this.#completer.cancel();
  }

  attributeChangedCallback(name, before, now) {
    if (before === now) return;
    if (name === "value") this.value = now ?? "";
    // One person's tags must not stay on show while another's are fetched.
    if (name === "user" || name === "endpoint") this.#view.showSuggestions([]);
    this.#update();
  }

  formResetCallback() {
    this.value = this.defaultValue;
  }

  formStateRestoreCallback(state) {
    this.tags = JSON.parse(state);
  }

  formDisabledCallback() {
    this.#update();
  }

  get #separator() {
    return this.getAttribute("separator") || ",";
  }

  get #editable() {
    return !this.readOnly && !this.matches(":disabled");
  }

  #update() {
    if (!this.#editable) {
      this.#suggester.cancel();
      this.#view.showSuggestions([]);
    }
    this.#view.describe();
    this.#publish();
    this.refresh();
  }

  #submitted() {
    return distinct([...this.#tags, ...splitTyped(this.#view.draft, this.#separator)]);
  }

  #set(tags) {
    this.#tags = distinct(tags);
    this.#view.showTags(this.#tags);
    this.#publish();
    this.refresh();
  }

  #change(tags, announcement) {
    this.#set(tags);
    this.#view.announce(announcement);
    this.#emit("input");
    this.#emit("change");
  }

  #add(tags, draft = "") {
    this.#completer.cancel();
    this.#view.draft = draft;
    const all = distinct([...this.#tags, ...tags]);
    const added = all.slice(this.#tags.length);
    if (added.length) this.#change(all, `Added ${added.join(", ")}`);
    else this.#publish();
  }

  /** What is typed becomes a tag too, unless it is the start of the one chosen. */
  #choose(tag) {
    const { draft } = this.#view;
    this.#add(identity(tag).startsWith(identity(draft)) ? [tag] : [...splitTyped(draft, this.#separator), tag]);
  }

  #remove(tag) {
    const others = this.#tags.filter((other) => other !== tag);
    this.#change(others, `Removed ${tag}`);
  }

  #typed(composing) {
    const parts = splitTyped(this.#view.draft, this.#separator);
    // An input method's text is not final, and changing it would break off the composition.
    if (parts.length > 1 && !composing) this.#add(parts.slice(0, -1), parts.at(-1).trimStart());
    this.#publish();
    if (tidy(this.#view.draft)) this.#completer.ask(40);
    else this.#completer.cancel();
  }

  #publish() {
    const tags = this.#submitted();
    let value = this.value;
    if (this.multiple) {
      value = new FormData();
      if (this.name) for (const tag of tags) value.append(this.name, tag);
    }
    this.#internals.setFormValue(value, JSON.stringify(tags));
    const broken = tags.find((tag) => this.#wouldSplit(tag));
    const faults = {
      customError: this.#customError,
      badInput: broken && `“${broken}” would be saved as several tags. Write it without “${this.#separator}”.`,
      valueMissing: this.required && !tags.length && "Add at least one tag.",
    };
    this.#internals.setValidity(faults, Object.values(faults).find(Boolean), this.#view.input);
  }

  #wouldSplit(tag) {
    return !this.multiple && tag.includes(this.#separator);
  }

  #offers(answer) {
    return answer.tags.filter(({ tag }) => !this.#wouldSplit(tag));
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }
}

if (!customElements.get("tagwise-input")) customElements.define("tagwise-input", TagwiseInput);
