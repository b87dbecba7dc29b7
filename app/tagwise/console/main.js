// Signs in, and shows the page that the address names.

import { address, current, takeKey } from "./address.js";
import { isAdmin, session, signIn, signOut } from "./api.js";
import { operationsPage } from "./pages/operations/page.js";
import { signInPage } from "./pages/sign-in.js";
import { tagsPage } from "./pages/tags/page.js";
import { tryPage } from "./pages/try/page.js";
import { usersPage } from "./pages/users/page.js";
import { themeSwitch } from "./theme.js";
import { fill, h } from "./ui/dom.js";
import { empty } from "./ui/states.js";

const PAGES = {
  try: { title: "Try it", draw: tryPage },
  users: { title: "Users", draw: usersPage },
  tags: { title: "Tags", draw: tagsPage },
  operations: { title: "Operations", draw: operationsPage, allowed: isAdmin },
};
const [nav, account, main] = [".top nav", ".account", "main"].map((selector) => document.querySelector(selector));

function showSignIn(problem) {
  document.title = "Sign in · Tagwise";
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  fill(nav);
  fill(account, themeSwitch);
  fill(main, signInPage(showPage, problem));
  main.querySelector("input").focus();
}

function leave(problem) {
  signOut();
  showSignIn(problem);
}

function showPage() {
  const { page, choices } = current();
  const [name, section] = (page || "try").split("/");
  const pages = Object.entries(PAGES).filter(([, { allowed }]) => allowed?.() ?? true);
  const shown = new Map(pages).get(name);
  const link = ([to, { title }]) => h("a", { href: address(to), "aria-current": to === name && "page" }, title);
  const { scope, user } = session.key;
  document.title = `${shown?.title ?? "Not found"} · Tagwise`;
  fill(nav, pages.map(link));
  fill(
    account,
    h("span.muted.wide-only", `${scope} key`, user && [" for ", h("bdi", user)]),
    h("a.button.quiet.wide-only", { href: "docs", target: "_blank" }, "API"),
    themeSwitch,
    h("button.quiet", { onclick: () => leave() }, "Sign out"),
  );
  const missing = Object.hasOwn(PAGES, name) ? "This page needs an admin key" : "There is no such page";
  fill(main, shown?.draw(choices, section) ?? empty(missing, h("a", { href: address("try") }, "Go to the first page")));
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function start() {
  const secret = takeKey() ?? (session.key ? null : session.secret);
  try {
    if (secret) await signIn(secret);
  } catch (error) {
    // An outage says nothing about the key, which a reload should find again.
    if (error.status === 401) return leave(error.message);
    session.secret = secret;
    return showSignIn(error.message);
  }
  if (session.key) showPage();
  else showSignIn();
}

session.addEventListener("refused", () => session.key && leave("The key was revoked or has expired."));
addEventListener("hashchange", start);
start();
