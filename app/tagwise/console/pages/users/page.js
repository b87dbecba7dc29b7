// The list of users, or one of them.

import { address, go, remember } from "../../address.js";
import { api, isAdmin, session } from "../../api.js";
import { searchBox } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { count, number } from "../../ui/format.js";
import { paged } from "../../ui/paged.js";
import { card, granularityBadge, meter, pageHead, table, userName } from "../../ui/parts.js";
import { empty } from "../../ui/states.js";
import { userPicker } from "../../ui/user-picker.js";
import { begin } from "../begin.js";
import { profilePage } from "./profile.js";

const TEXT = "What Tagwise knows of each person, and whose rules they get.";

function userList(q = "") {
  let total;

  async function load(offset) {
    const { users, next, ...rest } = await api.get("users", { q, n: 20, offset });
    total = rest.total;
    return { rows: users, next };
  }

  function draw(users) {
    if (!users.length) return q ? empty("No user matches") : begin();
    const most = Math.max(1, ...users.map((user) => user.tag_count));
    const rows = table(users, {
      "User.fill": ({ user }) => h("a", { href: address("users", { user }) }, userName(user)),
      Granularity: ({ granularity }) => granularityBadge(granularity),
      "Posts.number.wide-only": ({ posts }) => number(posts),
      "Tag count.number": (user) => meter(user.tag_count / most, number(user.tag_count)),
    });
    return card({ title: count(total, "user"), text: "The highest tag counts come first." }, h("div.full-width", rows));
  }

  const list = paged(load, draw);
  const search = searchBox("Search users", q, (text) => {
    q = text;
    remember({ q });
    list.restart();
  });
  return [pageHead("Users", TEXT, search), list];
}

export function usersPage(choices) {
  const user = session.key.user ?? choices.user;
  if (user) return profilePage(user);
  if (isAdmin()) return userList(choices.q);
  const picker = userPicker("User", "", "Any id", (chosen) => go("users", { user: chosen }));
  return [pageHead("Users", TEXT, picker), empty("Name a user", "Only an admin key can list them.")];
}
