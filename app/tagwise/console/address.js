// The page and its choices live in the address's fragment, which reaches no server and no log.

import { queryString } from "./api.js";

export function address(page, choices = {}) {
  const query = queryString(choices);
  return `#/${page}${query && `?${query}`}`;
}

export function current() {
  const [, page = "", query = ""] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { page, choices: Object.fromEntries(new URLSearchParams(query)) };
}

export function go(page, choices) {
  location.hash = address(page, choices);
}

/** Keep a choice for a reload or the back button, without drawing the page again. */
export function remember(choices) {
  const now = current();
  history.replaceState(null, "", address(now.page, { ...now.choices, ...choices }));
}

const USER = `tagwise-user:${location.pathname}`;

/** The user whom the pages were last about, so that going from one to another stays with them. */
export const chosenUser = {
  get: () => sessionStorage.getItem(USER),
  set: (user) => (user ? sessionStorage.setItem(USER, user) : sessionStorage.removeItem(USER)),
};

/** Take the key out of a sign-in link, so that it stays in neither the address bar nor the back button's list. */
export function takeKey() {
  if (!location.hash.startsWith("#key=")) return null;
  const key = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("key");
  history.replaceState(null, "", location.pathname);
  return key;
}
