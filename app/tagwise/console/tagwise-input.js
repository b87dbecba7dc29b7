// <tagwise-input>: a form field for tags, with suggestions and ranked completion. See docs/console.md.

import { Asker } from "./tagwise-input/asker.js";
import { View } from "./tagwise-input/view.js";

const SERVICE = new URL("..", import.meta.url).href;
const CONTEXT = { item: "item", title: "item-title", text: "item-text" };
const FIELD = ["name", "value", "separator", "multiple", "placeholder", "required", "aria-label", "explain"];
const REQUEST = ["service", "user", "api-key", "endpoint", "count", "strategy", "own-only", "min-score"];
// A request past the service's limits would be refused, and the start of a text says enough.
const LONGEST = { item: 8192, title: 4096, text: 20000, prefix: 200 };
const COMPLETIONS = 8;

const tidy = (text) => text.normalize("NFC").trim().replace(/\s+/g, " ");
const identity = (tag) => tag.toUpperCase().toLowerCase();
const clipped = (text, length) => text.slice(0, length).replace(/\p{Surrogate}/gu, "");

export class TagwiseInput extends HTMLElement {
  static formAssociated = true;
  static observedAttributes = [...FIELD, ...REQUEST, ...Object.values(CONTEXT)];

  /** Sent with every request: a proxy's CSRF token, or a key that should stay out of the page's markup. */
  headers = {};

  #tags = [];
  #connection;
  #internals = this.attachInternals();
  #view = new View(this, {
    choose: (tag) => this.#add([tag]),
    remove: (tag) =>
      this.#change(
        this.#tags.filter((other) => other !== tag),
        `Removed ${tag}`,
      ),
    commit: (text) => this.#add(this.#split(text)),
    typed: (composing) => this.#typed(composing),
    submit: () => this.#submit(),
  });
  #suggester = new Asker(
    () => this.#request({ n: Number(this.getAttribute("count") ?? 5) }),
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
    () => this.#request({ n: COMPLETIONS, prefix: clipped(tidy(this.#view.draft), LONGEST.prefix) }),
    (answer) => this.#view.showCompletions(this.#offers(answer)),
    (problem) => {
      this.#view.showCompletions([]);
      this.#emit("tagwise-error", problem);
    },
  );

  get form() {
    return this.#internals.form;
  }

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
    this.tags = this.#split(text);
  }

  focus(options) {
    this.#view.input.focus(options);
  }

  /** Ask for suggestions again, as after the user's posts have changed. */
  refresh(delay = 0) {
    if (this.isConnected) this.#suggester.ask(delay);
  }

  connectedCallback() {
    this.#adoptFallback();
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const watched = (field) => Object.keys(CONTEXT).some((name) => this.#field(name) === field);
    this.form?.addEventListener("input", (event) => watched(event.target) && this.refresh(150), { signal });
    this.#view.describe(this.#internals.labels);
    this.#publish();
    this.refresh();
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
    this.#view.describe(this.#internals.labels);
    this.#publish();
    this.refresh();
  }

  formResetCallback() {
    this.value = this.getAttribute("value") ?? "";
  }

  formStateRestoreCallback(state) {
    this.tags = JSON.parse(state);
  }

  formDisabledCallback(disabled) {
    this.#view.disable(disabled);
  }

  get #separator() {
    return this.getAttribute("separator") || ",";
  }

  /** A plain input inside the element serves until this script runs, and for good if it never loads. */
  #adoptFallback() {
    const fallback = this.querySelector("input");
    if (!fallback) return;
    const focused = fallback.matches(":focus");
    fallback.remove();
    for (const name of ["id", "name", "value", "placeholder", "required", "disabled"]) {
      if (fallback.hasAttribute(name) && !this.hasAttribute(name)) this.setAttribute(name, fallback.getAttribute(name));
    }
    if (fallback.value !== fallback.defaultValue) this.value = fallback.value;
    if (focused) this.focus();
  }

  #split(text) {
    return text.split(this.#separator).flatMap((part) => part.split(/[\r\n]/));
  }

  #distinct(tags) {
    const found = new Map();
    for (const tag of tags.map(tidy)) if (tag && !found.has(identity(tag))) found.set(identity(tag), tag);
    return [...found.values()];
  }

  #submitted() {
    return this.#distinct([...this.#tags, ...this.#split(this.#view.draft)]);
  }

  #set(tags) {
    this.#tags = this.#distinct(tags);
    this.#view.showTags(this.#tags);
    this.#publish();
    this.refresh();
  }

  #change(tags, announcement) {
    this.#set(tags);
    this.#view.announce(announcement);
    this.#emit("change");
  }

  #add(tags, draft = "") {
    this.#completer.cancel();
    this.#view.draft = draft;
    const all = this.#distinct([...this.#tags, ...tags]);
    const added = all.slice(this.#tags.length);
    if (added.length) this.#change(all, `Added ${added.join(", ")}`);
    else this.#publish();
  }

  #typed(composing) {
    const parts = this.#split(this.#view.draft);
    // An input method's text is not final, and changing it would break off the composition.
    if (parts.length > 1 && !composing) this.#add(parts.slice(0, -1), parts.at(-1).trimStart());
    this.#publish();
    if (tidy(this.#view.draft)) this.#completer.ask(40);
    else this.#completer.cancel();
  }

  #publish() {
    const tags = this.#submitted();
    const name = this.getAttribute("name");
    let value = this.value;
    if (this.hasAttribute("multiple")) {
      value = new FormData();
      if (name) for (const tag of tags) value.append(name, tag);
    }
    this.#internals.setFormValue(value, JSON.stringify(tags));
    const valueMissing = this.hasAttribute("required") && !tags.length;
    this.#internals.setValidity({ valueMissing }, "Add at least one tag.", this.#view.input);
  }

  /** As in any text field, Enter presses the form's first submit button. */
  #submit() {
    const button = [...(this.form?.elements ?? [])].find((field) => field.type === "submit");
    if (button) button.click();
    else this.form?.requestSubmit();
  }

  #field(name) {
    return this.form?.elements.namedItem(this.getAttribute(`${name}-field`) ?? "");
  }

  #request(fields) {
    const [endpoint, user, key] = ["endpoint", "user", "api-key"].map((name) => this.getAttribute(name));
    if (!fields.n || !(endpoint || user)) return null;
    const body = { ...fields, tags: this.#tags };
    for (const [name, attribute] of Object.entries(CONTEXT)) {
      const text = this.#field(name)?.value ?? this.getAttribute(attribute);
      if (text?.trim()) body[name] = clipped(text.trim(), LONGEST[name]);
    }
    if (this.#separator === " ") body.spaces = false;
    if (this.hasAttribute("own-only")) body.own_only = true;
    if (this.hasAttribute("strategy")) body.strategy = this.getAttribute("strategy");
    if (this.hasAttribute("min-score") && !fields.prefix) body.min_score = Number(this.getAttribute("min-score"));
    const service = (this.getAttribute("service") ?? SERVICE).replace(/\/$/, "");
    const url = endpoint || `${service}/users/${encodeURIComponent(user)}/tags/predict`;
    return { url, body, headers: { ...(key && { Authorization: `Bearer ${key}` }), ...this.headers } };
  }

  /** In one joined field, a tag that holds the separator would arrive as two. */
  #offers(answer) {
    return answer.tags.filter(({ tag }) => this.hasAttribute("multiple") || !tag.includes(this.#separator));
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }
}

if (!customElements.get("tagwise-input")) customElements.define("tagwise-input", TagwiseInput);
