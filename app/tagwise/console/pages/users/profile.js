// One user: their level, groups, interests, rules and posts.

import { address, chosenUser } from "../../address.js";
import { api, userPath } from "../../api.js";
import { h } from "../../ui/dom.js";
import { capitalised, count, number } from "../../ui/format.js";
import {
  card,
  figures,
  GRANULARITIES,
  granularityBadge,
  meter,
  pageHead,
  RULES_AGE,
  ruleTable,
  table,
  tagLink,
  tagList,
  userName,
} from "../../ui/parts.js";
import { empty, region } from "../../ui/states.js";
import { postList } from "./posts.js";
import { timelineCard } from "./timeline.js";

function levelCard({ granularity, thresholds, tag_count: taggings, next_level: next }) {
  const names = Object.keys(GRANULARITIES);
  const starts = [0, thresholds.stereotype, thresholds.individual];
  const step = (name, at) => {
    const bar = h("i");
    const share = (taggings - starts[at]) / (at + 1 < starts.length ? starts[at + 1] - starts[at] : 1);
    bar.style.setProperty("--share", name === granularity && !next ? 1 : Math.min(1, Math.max(0, share)));
    const attributes = { "aria-current": name === granularity && "step" };
    return h(
      `li.${name}`,
      attributes,
      bar,
      h("span", capitalised(name)),
      h("small.muted", `from ${number(starts[at])}`),
    );
  };
  const ahead = next && ` ${count(next.remaining, "more tagging")} to the ${next.granularity} level.`;
  return card(
    { title: "Granularity", tools: granularityBadge(granularity) },
    h("ol.ladder", names.map(step)),
    h("p.muted", `Suggestions start from ${GRANULARITIES[granularity]}.`, ahead),
  );
}

function groupsCard({ stereotype, community, user }) {
  const group = (name, found, use) =>
    h(
      "div.group",
      h("p", h("strong", found ? `${name} ${found.id}` : `No ${name.toLowerCase()} yet`), " ", h("small.muted", use)),
      found && tagList(found.tags, user),
    );
  return card(
    { title: "Groups", text: !(stereotype && community) && "Training places users by their public posts." },
    group("Stereotype", stereotype, "shares tagging rules"),
    group("Community", community, "shares recommendations"),
  );
}

function interestsCard({ recent_interests: interests, user }) {
  const columns = { "Tag.fill": ({ tag }) => tagLink(tag, user), "Share.number": ({ weight }) => meter(weight) };
  const body = interests.length ? table(interests.slice(0, 7), columns) : empty("No tags yet");
  return card({ title: "Recent interests", text: "Later posts count for more." }, body);
}

function rulesCard({ rules, user, model }) {
  const all = h("a", { href: address("tags/rules", { granularity: "individual", user }) }, "See all");
  const why =
    model === null ? "No model has been trained." : "Training mines them for users near the individual level.";
  const body = rules.length ? ruleTable(rules, user) : empty("No rules of their own", why);
  return card({ title: "Own rules", text: rules.length > 0 && RULES_AGE, tools: rules.length > 0 && all }, body);
}

function profile(found) {
  if (!found.posts) return empty("This user has no posts", "They get canonical suggestions until they save some.");
  const search = h("a", { href: address("library", { user: found.user }) }, "Search");
  return [
    figures({
      "Tag count": found.tag_count,
      "Distinct tags": found.distinct_tags,
      Posts: found.posts,
      "Private posts": found.private_posts,
    }),
    h("div.columns.lead", groupsCard(found), levelCard(found)),
    h("div.columns.lead", timelineCard(found.timeline), interestsCard(found)),
    h(
      "div.columns.lead.top-aligned",
      card({ title: "Posts", text: "The last saved or imported come first.", tools: search }, postList(found.user)),
      rulesCard(found),
    ),
  ];
}

export function profilePage(user) {
  chosenUser.set(user);
  const tryAs = h("a.button", { href: address("try", { user }) }, "Try as this user");
  return [
    pageHead(userName(user), "Private posts are included on this page.", tryAs),
    region(() => api.get(userPath(user, "/profile")), profile),
  ];
}
