// The save form. What is typed into it outlasts a change of user or page.

import { session } from "../../api.js";
import { segmented } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { card } from "../../ui/parts.js";
import { confirmed } from "../../ui/states.js";
import { postForm } from "../posts/form.js";

/** By key, so that signing out leaves no draft for the next person. */
const lastForms = new WeakMap();

/** The card's `start(item, title)` begins a post on that item. */
export function composer(user, onChange) {
  const form = postForm(user, onChange);
  const earlier = lastForms.get(session.key);
  if (earlier) form.start(earlier.draft());
  lastForms.set(session.key, form);

  const caveat = h(
    "p.muted.small",
    { hidden: true },
    "Rules go by the chosen tags alone, not by the title or address.",
  );
  const tools = segmented("Method for tags", { blend: "Blend", rules: "Rules only" }, "blend", (strategy) => {
    form.tagField.setAttribute("strategy", strategy);
    caveat.hidden = strategy !== "rules";
  });
  let begun;

  async function start(item, title) {
    const draft = form.draft();
    const typed = draft.tags.length || draft.item !== (begun?.item ?? "") || draft.title !== (begun?.title ?? "");
    const filled = draft.item || draft.title || draft.tags.length;
    const text = "What you have entered in the form is not saved.";
    if (typed && filled && !(await confirmed("Discard the form?", text, "Discard"))) return;
    form.start((begun = { item, title }));
    form.tagField.focus();
  }

  return Object.assign(card({ title: "Suggested tags", tools }, caveat, form), { start });
}
