// Going through the untagged posts, by keyboard or by touch.

import { address, remember } from "../../address.js";
import { ApiError, canWrite } from "../../api.js";
import { fill, h } from "../../ui/dom.js";
import { shortcuts } from "../../ui/focus.js";
import { count, number } from "../../ui/format.js";
import { card } from "../../ui/parts.js";
import { empty, problem, region } from "../../ui/states.js";
import { acceptAll } from "./accept-all.js";
import { choices } from "./choices.js";
import { Queue } from "./queue.js";

const KEYS = {
  "1–9": "Tick or untick a tag",
  t: "Type other tags; Esc leaves the field",
  Enter: "Accept the ticked and typed tags",
  r: "Reject all, and set the post aside",
  "j k": "Skip to the next post, or go back",
  u: "Undo the last decision",
  A: "Accept all likely tags",
};

function legend() {
  const key = (name) => h("kbd", name);
  const row = ([names, text]) => h("div", h("dt", names.split(" ").map(key)), h("dd", text));
  const element = card({ title: "Keys" }, h("dl.legend", Object.entries(KEYS).map(row)));
  element.classList.add("with-keyboard");
  return element;
}

export function reviewSection({ user, rejected, score }) {
  const queue = new Queue(user, rejected === "true");
  const [outlet, said] = [h("div"), h("p.muted.small.one-line", { role: "status" })];
  const [place, tools] = [h("span"), h("span")];
  let review, form, busy;

  /** One step at a time, so that a quick second key cannot fall on a post that nobody has seen. */
  const step = (action) => async (event) => {
    event?.preventDefault();
    if (busy || body.ariaBusy === "true") return;
    busy = true;
    fill(outlet);
    try {
      said.textContent = (await action()) ?? "";
      await body.reload();
    } catch (error) {
      if (error.status === undefined) reportError(error);
      fill(outlet, problem(error.message));
      if (error.status === 409) await body.reload();
    } finally {
      busy = false;
    }
  };
  const accept = step(async () => {
    const tags = form.chosen();
    if (!tags.length) throw new ApiError(422, "Tick or type a tag first, or reject the suggestions.");
    await queue.accept(review, tags);
    return `Tagged the last post: ${tags.join(", ")}`;
  });
  const reject = step(() => queue.reject(review, form.offered).then(() => "Set the last post aside."));
  const undo = step(() => queue.undo().then(() => likely.clear() && "Undone."));
  const move = (to) => step(() => void (queue.at = Math.max(0, to(queue.at))));
  const [skip, back] = [move((at) => at + 1), move((at) => at - 1)];
  const all = step(() => likely.run(queue));

  function ending() {
    if (queue.at === 0 && queue.rejected) return empty("No post is left to look at again");
    if (queue.at === 0) return empty("Nothing waits for review", "Posts that are saved without tags will show here.");
    const again = h("button", { onclick: step(() => queue.restart()) }, "Start again");
    return empty(`You skipped ${count(queue.at, "post")}`, again);
  }

  function otherQueue() {
    const link = (choices, text) => h("a", { href: address("library/review", { user, ...choices }) }, text);
    if (queue.rejected) return link({}, `${number(queue.sizes.waiting)} waiting`);
    return queue.sizes.rejected > 0 && link({ rejected: true }, `${number(queue.sizes.rejected)} set aside`);
  }

  function draw([current]) {
    review = current;
    form = review && choices(user, review, canWrite() ? accept : (event) => event.preventDefault());
    form?.tickFrom(likely.least());
    fill(place, review && `Post ${number(queue.at + 1)} of ${number(queue.size)}`);
    fill(tools, otherQueue());
    const button = (selector, text, onclick, on) => h(selector, { onclick, disabled: !on }, text);
    const deciding = review && canWrite();
    const buttons = h(
      "div.row.apart.decisions",
      h(
        "div.row",
        button("button.quiet", "Undo", undo, queue.canUndo),
        button("button.quiet", "Back", back, queue.at > 0),
        button("button.quiet", "Skip", skip, review),
      ),
      h("div.row", button("button", "Reject", reject, deciding), button("button.primary", "Accept", accept, deciding)),
    );
    // The next keys are for the new post, wherever the last one was pressed.
    if (body.contains(document.activeElement)) body.focus({ preventScroll: true });
    if (body.getBoundingClientRect().top < 0) body.parentNode.scrollIntoView();
    return [outlet, form ?? ending(), (review || queue.canUndo) && buttons];
  }

  function onScore(least) {
    remember({ score: least });
    form?.tickFrom(least);
  }

  const likely = acceptAll(Number(score) || 0.5, onScore, all);
  const body = region(() => Promise.all([queue.current(), queue.count()]), draw);
  body.tabIndex = -1;
  body.addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && body.focus());
  const deciding = (action) => () => review && canWrite() && action();
  shortcuts(body, {
    ...Object.fromEntries(Array.from({ length: 9 }, (_, at) => [at + 1, () => form?.toggle(at)])),
    t: () => form?.other.focus(),
    Enter: deciding(accept),
    r: deciding(reject),
    j: () => review && skip(),
    k: back,
    u: () => queue.canUndo && undo(),
    A: deciding(all),
  });
  const title = queue.rejected ? "Posts set aside" : "Untagged posts";
  const main = card({ title, text: place, tools }, body, said);
  return h("div.columns.lead.top-aligned", main, h("div.stack", likely, legend()));
}
