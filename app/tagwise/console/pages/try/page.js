// One user's save form beside their recommendations.

import { address } from "../../address.js";
import { api, isAdmin, userPath } from "../../api.js";
import { h } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { granularityBadge } from "../../ui/parts.js";
import { acting, region } from "../../ui/states.js";
import { pickUser, userPage } from "../choosing-user.js";
import { composer } from "./composer.js";
import { recommendations } from "./recommendations.js";

const TEXT = "Tag a page as one of your users, and see what Tagwise offers them.";

function standing(user) {
  return region(
    () => api.get(userPath(user, "/profile")),
    ({ granularity, posts, tag_count: taggings }) =>
      h(
        "div.row",
        granularityBadge(granularity),
        h("span.muted", posts ? `${count(posts, "post")}, ${count(taggings, "tagging")}` : "A new user, with no posts"),
        posts > 0 && h("a", { href: address("users", { user }) }, "Profile"),
      ),
  );
}

async function pickAnyone() {
  const { total } = await api.get("users", { n: 1 });
  const { users } = await api.get("users", { n: 1, offset: Math.floor(Math.random() * total) });
  pickUser(users[0]?.user);
}

function bench(user) {
  const level = standing(user);
  level.classList.add("standing");
  const items = recommendations(user, (item, title) => form.start(item, title));
  const form = composer(user, () => {
    level.reload();
    items.reload();
  });
  return [level, h("div.columns.bench", form, items)];
}

export function tryPage(choices) {
  const tools = isAdmin() && h("button", { onclick: acting(pickAnyone) }, "Random");
  return userPage({ title: "Try it", text: TEXT, tools }, choices, bench);
}
