// The active model's rules, at each granularity.

import { remember } from "../../address.js";
import { api } from "../../api.js";
import { searchBox, segmented, select } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { capitalised } from "../../ui/format.js";
import { paged } from "../../ui/paged.js";
import { card, GRANULARITIES, RULES_AGE, ruleTable } from "../../ui/parts.js";
import { empty, note } from "../../ui/states.js";

const LEVELS = Object.fromEntries(Object.keys(GRANULARITIES).map((name) => [name, capitalised(name)]));

export function rulesSection({ granularity, stereotype, tag = "", user }) {
  if (!Object.hasOwn(LEVELS, granularity)) granularity = "canonical";
  const groups = h("span");
  const nobody = () => granularity === "individual" && !user;
  let answer;

  function change(choices) {
    ({ granularity, stereotype, tag } = { granularity, stereotype, tag, ...choices });
    remember(choices);
    list.restart();
  }

  async function load(offset) {
    if (nobody()) return { rows: [], next: null };
    const query = { granularity, user, tag: tag.trim(), n: 20, offset };
    // Without a choice, a named user's own stereotype is shown, and else the first.
    if (granularity === "stereotype") query.stereotype = stereotype ?? (user ? null : 0);
    answer = await api.get("rules", query);
    return { rows: answer.rules, next: answer.next };
  }

  function showGroups() {
    if (granularity !== "stereotype" || !answer.stereotypes) return fill(groups);
    if (groups.firstChild) return;
    const list = select(
      "stereotype",
      Array.from({ length: answer.stereotypes }, (_, id) => [id, `Stereotype ${id}`]),
    );
    Object.assign(list, { ariaLabel: "Stereotype", value: answer.stereotype });
    list.addEventListener("change", () => change({ stereotype: list.value }));
    fill(groups, list);
  }

  function draw(rules) {
    showGroups();
    if (nobody()) return empty("Name a user", "Individual rules belong to one person. Enter them under “As seen by”.");
    if (answer.model === null) return empty("No model yet", "Rules are mined by training.");
    return rules.length
      ? [note(RULES_AGE), h("div.full-width", ruleTable(rules, user))]
      : empty("No rules here", tag && "The tag must be given in full.");
  }

  const list = paged(load, draw);
  const tools = h(
    "div.row.apart",
    h(
      "div.row",
      segmented("Granularity", LEVELS, granularity, (chosen) => change({ granularity: chosen })),
      groups,
    ),
    searchBox("Rules with the tag", tag, (text) => change({ tag: text })),
  );
  const text = "Posts with the tags on the left also have the one on the right. Confidence is how often.";
  return card({ title: "Association rules", text }, tools, list);
}
