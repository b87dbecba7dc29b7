// Accepting every suggestion from a score upwards, after a look at what that would do.

import { canWrite, pause } from "../../api.js";
import { field } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { count, number, percent } from "../../ui/format.js";
import { card, itemName, progressBar } from "../../ui/parts.js";
import { confirmed, note } from "../../ui/states.js";
import { titleOf } from "../posts/entry.js";

const SAMPLES = 5;

function sample(posts) {
  const step = Math.ceil(posts.length / SAMPLES);
  const tag = (text) => h("bdi.tag", text);
  const entry = (post) =>
    h("li", h("div.lines", itemName(post.item, titleOf(post)), h("span.tags", post.tags.map(tag))));
  return h("ul.entries", posts.filter((_, at) => at % step === 0).map(entry));
}

/** The card has `least()`, the chosen score, and `run(queue)`, which `onclick` is to call. */
export function acceptAll(first, onScore, onclick) {
  const range = h("input", { type: "range", min: 5, max: 95, step: 5, value: Math.round(first * 100) });
  const least = () => range.value / 100;
  const label = h("span", percent(least()));
  range.addEventListener("input", () => {
    label.textContent = percent(least());
    onScore(least());
  });
  const outlet = h("div", { "aria-live": "polite" });
  const progress = (text) => (share) => fill(outlet, progressBar(text, share));

  async function accepted(queue) {
    while (!(await queue.isPrepared())) {
      if (!progress("Learning from the latest posts first")().isConnected) return null;
      await pause(1);
    }
    const found = await queue.proposals(least(), progress("Looking through the posts"));
    const { posts } = found;
    if (!outlet.isConnected) return null;
    if (!posts.length) return `No suggestion reaches ${percent(least())}. Lower the score, or tag a few posts first.`;
    const tags = posts.reduce((sum, post) => sum + post.tags.length, 0);
    const title = `Tag ${number(posts.length)} of ${count(queue.size, "post")}?`;
    const text = `They get ${count(tags, "tag")} in all, which count as the user's own and are learned from. For example:`;
    fill(outlet);
    if (!(await confirmed(title, text, "Accept all", sample(posts)))) return null;
    return `Tagged ${count(await queue.acceptAll(found, progress("Saving")), "post")}.`;
  }

  async function run(queue) {
    progress("Looking through the posts")(0);
    const outcome = await accepted(queue).finally(() => fill(outlet));
    fill(outlet, outcome && note(outcome));
  }

  const element = card(
    { title: "Likely tags", text: "They are ticked for you, and can be accepted for all posts at once." },
    field(["At least ", label, " likely"], range),
    canWrite() && h("div.row", h("button", { onclick }, "Accept all…")),
    outlet,
  );
  return Object.assign(element, { least, run, clear: () => fill(outlet) });
}
