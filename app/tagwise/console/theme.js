// Light or dark: the system's choice, until the switch is used. Charts listen for the "theme" event.

import { h } from "./ui/dom.js";

const STORED = "tagwise-theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (system.matches ? "dark" : "light");

function apply() {
  document.documentElement.style.colorScheme = localStorage.getItem(STORED) ?? systemTheme();
  dispatchEvent(new Event("theme"));
}

function toggle() {
  const theme = document.documentElement.style.colorScheme === "dark" ? "light" : "dark";
  if (theme === systemTheme()) localStorage.removeItem(STORED);
  else localStorage.setItem(STORED, theme);
  apply();
}

const label = "Switch between light and dark";
export const themeSwitch = h("button.quiet.theme", { onclick: toggle, "aria-label": label, title: label });

system.addEventListener("change", apply);
apply();
