// Searching tags, and what goes with the chosen one.

import { address, remember } from "../../address.js";
import { api } from "../../api.js";
import { searchBox } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { count, number } from "../../ui/format.js";
import { paged } from "../../ui/paged.js";
import { card, meter, RULES_AGE, ruleTable, table, tagLink } from "../../ui/parts.js";
import { empty, region } from "../../ui/states.js";

function details(tag, user) {
  const load = () => Promise.all([api.get("tags/related", { tag, user, n: 8 }), api.get("rules", { tag, user, n: 6 })]);
  return region(load, ([{ posts, tags, sampled }, { rules }]) => {
    const title = h("bdi", tag);
    if (!posts) return card({ title }, empty("No post has this tag", "It may be private, merged or deleted."));
    const related = table(tags, {
      "Related tag.fill": (it) =>
        h("div.lines", h("span.tags", tagLink(it.tag, user)), h("small.muted", it.reason.text)),
      "Strength.number": ({ score }) => meter(score, score.toFixed(2)),
    });
    const all = h("a", { href: address("tags/rules", { tag, user }) }, "See all");
    const text = `On ${count(posts, "post")}${sampled ? `. Shares are estimated from ${number(sampled)} of them.` : ""}`;
    return [
      card({ title, text }, tags.length ? related : empty("No related tags")),
      rules.length > 0 && card({ title: "Canonical rules", text: RULES_AGE, tools: all }, ruleTable(rules, user)),
    ];
  });
}

export function browseSection({ q = "", tag, user }) {
  const side = h("div.stack", tag && details(tag, user));
  let total;

  function choose(chosen, button) {
    tag = chosen;
    remember({ tag });
    for (const other of list.querySelectorAll("[aria-pressed]")) other.ariaPressed = other === button;
    fill(side, details(tag, user));
    // On a narrow screen the details lie below the list.
    if (side.offsetTop > list.offsetTop) side.scrollIntoView();
  }

  async function load(offset) {
    const answer = await api.get("tags", { q, user, n: 60, offset });
    total = answer.total;
    return { rows: answer.tags, next: answer.next };
  }

  function draw(tags) {
    if (!tags.length && q) return empty("No tag matches");
    if (!tags.length) return empty("No tags yet", !user && "Private tags show once their owner is named above.");
    if (!tag) fill(side, details((tag = tags[0].tag), user));
    const entry = (it) => {
      const attributes = { "aria-pressed": String(it.tag === tag), onclick: () => choose(it.tag, button) };
      const button = h("button", attributes, h("bdi", it.tag), " ", h("small.muted", number(it.posts)));
      return button;
    };
    return [h("small.muted", `${count(total, "tag")}, with their numbers of posts`), h("div.cloud", tags.map(entry))];
  }

  const list = paged(load, draw);
  const search = searchBox("Search tags", q, (text) => {
    q = text;
    remember({ q });
    list.restart();
  });
  return h("div.columns.top-aligned", card({ title: "All tags" }, search, list), side);
}
