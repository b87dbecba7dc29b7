// Signs in, and shows the page that the address names.

import { address, chosenUser, current, takeKey } from "./address.js";
import { isAdmin, session, signIn, signOut } from "./api.js";
import { libraryPage } from "./pages/library/page.js";
import { operationsPage } from "./pages/operations/page.js";
import { signInPage } from "./pages/sign-in.js";
import { tagsPage } from "./pages/tags/page.js";
import { tryPage } from "./pages/try/page.js";
import { usersPage } from "./pages/users/page.js";
import { themeSwitch } from "./theme.js";
import { fill, h } from "./ui/dom.js";
import { userName } from "./ui/parts.js";
import { empty } from "./ui/states.js";

const PAGES = {
  try: { title: "Try it", draw: tryPage },
  library: { title: "Library", draw: libraryPage },
  users: { title: "Users", draw: usersPage },
  tags: { title: "Tags", draw: tagsPage },
  operations: { title: "Operations", draw: operationsPage, allowed: isAdmin },
};
const [nav, account, main] = [".top nav", ".account", "main"].map((selector) => document.querySelector(selector));

const closeDialogs = () => document.querySelectorAll("dialog").forEach((dialog) => dialog.close());

function showSignIn(problem) {
  document.title = "Sign in · Tagwise";
  closeDialogs();
  fill(nav);
  fill(account, themeSwitch);
  fill(main, signInPage(showPage, problem));
  main.querySelector("input").focus();
}

function leave(problem) {
  signOut();
  chosenUser.set(null);
  fill(document.querySelector(".toasts"));
  showSignIn(problem);
}

function showPage() {
  const { page, choices } = current();
  const [name, section] = (page || "try").split("/");
  const pages = Object.entries(PAGES).filter(([, { allowed }]) => allowed?.() ?? true);
  const shown = new Map(pages).get(name);
  const link = ([to, { title }]) => h("a", { href: address(to), "aria-current": to === name && "page" }, title);
  const { scope, site, user } = session.key;
  document.title = `${shown?.title ?? "Not found"} · Tagwise`;
  closeDialogs();
  fill(nav, pages.map(link));
  fill(
    account,
    site !== "default" && h("span.badge.good", { title: "The site" }, h("span.one-line", site)),
    h("span.muted.wide-only", `${scope} key`, user && [" for ", userName(user)]),
    h("a.button.quiet.wide-only", { href: "docs", target: "_blank" }, "API"),
    themeSwitch,
    h("button.quiet", { onclick: () => leave() }, "Sign out"),
  );
  const missing = Object.hasOwn(PAGES, name) ? "This page needs an admin key" : "There is no such page";
  fill(main, shown?.draw(choices, section) ?? empty(missing, h("a", { href: address("try") }, "Go to the first page")));
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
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
// The first click of two may move another row's button, or a dialog's, under the pointer.
addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("hashchange", start);
start();
