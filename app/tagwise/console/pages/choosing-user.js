// What the pages about one user share: who that is when the address does not say.

import { chosenUser, current, go, remember } from "../address.js";
import { api, isAdmin, session } from "../api.js";
import { h } from "../ui/dom.js";
import { pageHead } from "../ui/parts.js";
import { empty, region } from "../ui/states.js";
import { userPicker } from "../ui/user-picker.js";
import { begin } from "./begin.js";

export const pickUser = (user) => go(current().page, { user });

/** The key's user, the address's, or the one who was chosen last. */
export function namedUser(choices) {
  const user = session.key.user ?? choices.user ?? chosenUser.get();
  chosenUser.set(user);
  remember({ user });
  return user;
}

/** With no user named, the page is about the one with the most tags. */
export function userPage({ title, text, tools }, choices, draw) {
  const head = (user) => pageHead(title, text, h("div.row", userPicker("User", user, "Any id", pickUser), tools));
  const page = (user) => [head(user), draw(user)];
  const user = namedUser(choices);
  if (user) return page(user);
  if (!isAdmin())
    return [head(), empty("Name a user", "Only an admin key can list them. An unknown id is a new user.")];
  const busiest = region(
    () => api.get("users", { n: 1 }),
    // A page that has been left must not be drawn: its form would take the draft from the one on show.
    ({ users: [first] }) => busiest.isConnected && (first ? page(first.user) : [pageHead(title, text), begin()]),
  );
  return busiest;
}
