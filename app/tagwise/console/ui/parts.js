// The pieces that pages are put together from.

import { address } from "../address.js";
import { h, newId } from "./dom.js";
import { ago, capitalised, moment, number, percent, secondsBetween, visible } from "./format.js";

export const GRANULARITIES = {
  canonical: "everyone's rules",
  stereotype: "the rules of similar users",
  individual: "their own rules",
};

export const pageHead = (title, text, ...tools) => h("header.page-head", h("div", h("h1", title), h("p", text)), tools);

export function card({ title, text, tools }, ...body) {
  const id = newId();
  const head = h("header", h("div", h("h2", { id }, title), text && h("p", text)), tools && h("div.row", tools));
  return h("section.card", { "aria-labelledby": id }, head, body);
}

/** A page in sections, each `{title, draw, allowed?}` under its name in the address. The first is the default. */
export function sectioned(page, all, name, choices) {
  const sections = Object.fromEntries(Object.entries(all).filter(([, { allowed }]) => allowed?.() ?? true));
  const shown = Object.hasOwn(sections, name) ? name : Object.keys(sections)[0];
  const link = ([to, { title }]) =>
    h("a", { href: address(`${page}/${to}`, { user: choices.user }), "aria-current": to === shown && "page" }, title);
  const tabs = h("nav.tabs", { "aria-label": "Sections" }, Object.entries(sections).map(link));
  return [tabs, sections[shown].draw(choices)];
}

/** `columns` maps each heading to a function of a row. A heading may end in CSS classes: "Posts.number". */
export function table(rows, columns) {
  const all = Object.entries(columns).map(([key, cell]) => {
    const [title] = key.split(".");
    return { title, classes: key.slice(title.length), cell };
  });
  const head = all.map(({ title, classes }) => h(`th${classes}`, { scope: "col" }, h("span", title)));
  const body = rows.map((row) =>
    h(
      "tr",
      all.map(({ classes, cell }) => h(`td${classes}`, [cell(row)])),
    ),
  );
  return h("div.scroll", h("table", h("thead", h("tr", head)), h("tbody", body)));
}

export function figures(entries) {
  const figure = ([name, value]) => h("div", h("dt", name), h("dd", typeof value === "number" ? number(value) : value));
  return h("dl.figures", Object.entries(entries).map(figure));
}

export function facts(entries) {
  return h(
    "dl.facts",
    Object.entries(entries).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, text);
export const granularityBadge = (name) => h(`span.badge.level.${name}`, capitalised(name));
export const userName = (user) => h("bdi", visible(user));
export const when = (iso) => h("time", { datetime: iso, title: moment(iso) }, ago(secondsBetween(iso)));

/** With `user`, the tag's page counts their private posts too. */
export const tagLink = (tag, user) => h("a.tag", { href: address("tags/browse", { tag, user }), dir: "auto" }, tag);
export const tagList = (tags, user) =>
  h(
    "span.tags",
    tags.map((tag) => tagLink(tag, user)),
  );

export const RULES_AGE = "As counted at the last training. Later posts and merges change the figures at the next one.";

export function ruleTable(rules, user) {
  const rule = ({ antecedent, consequent }) =>
    h(
      "span.tags",
      antecedent.map((tag) => tagLink(tag, user)),
      h("span.muted", "→"),
      tagLink(consequent, user),
    );
  return table(rules, {
    "Rule.fill": rule,
    "Confidence.number": ({ confidence }) => meter(confidence),
    "Posts.number": ({ posts }) => number(posts),
  });
}

export function meter(share, text = percent(share)) {
  const bar = h("i");
  bar.style.setProperty("--share", share);
  return h("span.meter", bar, h("span", text));
}

/** With no `share`, the bar shows only that something is going on. */
export function progressBar(text, share) {
  const line = h("div.row.apart", h("span", text), share !== undefined && h("span.muted", percent(share)));
  return h("div.progress", { "aria-live": "off" }, line, h("progress", { value: share, "aria-label": text }));
}

/** An item's id is anybody's text, so only a web address becomes a link. */
export function itemName(item, title) {
  if (!/^https?:\/\//i.test(item) || !URL.canParse(item)) return h("bdi.item", { title: item }, title || item);
  const link = { href: item, title: item, target: "_blank", rel: "noopener noreferrer", dir: "auto" };
  return h("a.item", link, title || item.replace(/^https?:\/\//i, ""));
}
