// The sentence encoder, by which suggestions and searches follow meaning.

import { h } from "../../ui/dom.js";
import { count, number } from "../../ui/format.js";
import { badge, progressBar } from "../../ui/parts.js";
import { problem } from "../../ui/states.js";

const STATES = { ready: ["Ready", "good"], loading: ["Loading"], unavailable: ["Unavailable", "bad"], off: ["Off"] };

export const isEncoding = ({ state, waiting }) => state === "loading" || (state === "ready" && waiting > 0);

export function encoderDetails({ name, state, error, texts, waiting }) {
  const working = state === "ready";
  const text = working ? `${count(texts, "text")} encoded` : "Suggestions go by words and habits, not by meaning.";
  return [
    h("p.row", badge(...STATES[state]), state !== "off" && h("strong", h("bdi", name)), h("span.muted", text)),
    error && problem(error),
    working && waiting > 0 && progressBar(`${number(waiting)} more to encode`, texts / (texts + waiting)),
  ];
}
