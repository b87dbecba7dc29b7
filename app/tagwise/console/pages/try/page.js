// One user's save form beside their recommendations.

import { address, go } from "../../address.js";
import { api, isAdmin, session, userPath } from "../../api.js";
import { h } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { granularityBadge, pageHead } from "../../ui/parts.js";
import { acting, empty, region } from "../../ui/states.js";
import { userPicker } from "../../ui/user-picker.js";
import { begin } from "../begin.js";
import { composer } from "./composer.js";
import { recommendations } from "./recommendations.js";

const TEXT = "Tag a page as one of your users, and see what Tagwise offers them.";
const pick = (user) => go("try", { user });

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
  pick(users[0]?.user);
}

function head(user) {
  const anyone = isAdmin() && h("button", { onclick: acting(pickAnyone) }, "Random");
  return pageHead("Try it", TEXT, h("div.row", userPicker("User", user, "Any id", pick), anyone));
}

function bench(user) {
  const level = standing(user);
  level.classList.add("standing");
  const items = recommendations(user, (item, title) => form.start(item, title));
  const form = composer(user, () => {
    level.reload();
    items.reload();
  });
  return [head(user), level, h("div.columns.bench", form, items)];
}

export function tryPage(choices) {
  const user = session.key.user ?? choices.user;
  if (user) return bench(user);
  if (!isAdmin())
    return [head(), empty("Name a user", "Only an admin key can list them. An unknown id is a new user.")];
  return region(
    () => api.get("users", { n: 1 }),
    ({ users: [busiest] }) => (busiest ? bench(busiest.user) : [pageHead("Try it", TEXT), begin()]),
  );
}
