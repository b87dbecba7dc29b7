// Creating and revoking keys.

import { api, ApiError, session } from "../../api.js";
import { field, select, textInput } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { secondsBetween } from "../../ui/format.js";
import { badge, card, userName, when } from "../../ui/parts.js";
import { acting, confirmed, empty, region, toast } from "../../ui/states.js";
import { userInput } from "../../ui/user-picker.js";

const SCOPES = [
  ["read", "Read: suggestions and posts"],
  ["write", "Write: also save and delete"],
  ["admin", "Admin: everything"],
];
const LIVES = [
  ["", "Never"],
  [3600, "In an hour"],
  [86_400, "In a day"],
  [30 * 86_400, "In 30 days"],
  [365 * 86_400, "In a year"],
];

function secret(key) {
  const shown = textInput({ readonly: true, "aria-label": "The new key", onfocus: () => shown.select() });
  shown.value = key;
  const copy = acting(() => navigator.clipboard.writeText(key).then(() => toast("Copied.")));
  // Browsers offer the clipboard only to HTTPS and localhost.
  const button = navigator.clipboard && h("button", { type: "button", onclick: copy }, "Copy");
  return h("div.notice.secret", h("span", "Copy the key now. It is not shown again."), h("div.row", shown, button));
}

function expiry({ expires_at: end }) {
  if (!end) return "never expires";
  return secondsBetween(end) > 0 ? h("span.bad", "expired") : ["expires ", when(end)];
}

function keyEntry(key, onChange) {
  const own = key.id === session.key.id && key.site === session.key.site;
  const name = key.label ? `“${key.label}” (key ${key.id})` : `key ${key.id}`;
  const onclick = acting(async () => {
    const text = own
      ? "You are signed in with it, and will be signed out."
      : "Whatever uses it is refused from now on.";
    if (!(await confirmed(`Revoke ${name}?`, text, "Revoke"))) return;
    await api.delete(`admin/keys/${key.id}`, { site: key.site });
    await onChange();
  });
  const title = h("strong", h("bdi", key.label || "No label"));
  const details = [`Key ${key.id} · `, key.user && ["only ", userName(key.user), " · "], "made ", when(key.created_at)];
  return h(
    "li",
    h(
      "div.lines",
      h("span.row", title, badge(key.scope), own && badge("In use here", "good")),
      h("small.muted", details, " · ", expiry(key)),
    ),
    h("button.small", { onclick, "aria-label": `Revoke ${name}` }, "Revoke"),
  );
}

function keyList(keys, onChange) {
  if (!keys.length) return empty("No stored keys", "A key that is set by TAGWISE_ADMIN_KEY is not listed.");
  const entry = (key) => keyEntry(key, onChange);
  return h("ul.entries", keys.map(entry));
}

export function keysSection({ site }) {
  const list = region(
    () => api.get("admin/keys", { site }),
    ({ keys }) => keyList(keys, list.reload),
  );
  const [user, outlet] = [userInput({}, !site), h("div")];
  const onsubmit = acting(async ({ target }) => {
    const { scope, label, life } = Object.fromEntries(new FormData(target));
    // A blank name must not make a key for everybody.
    if (user.value && !user.user()) throw new ApiError(422, "The user's id is only spaces.");
    const body = { scope, site, label: label || null, user: user.user() || null, expires_in: Number(life) || null };
    fill(outlet, secret((await api.post("admin/keys", body)).key));
    outlet.querySelector("input").focus();
    target.reset();
    await list.reload();
  }, outlet);
  const form = h(
    "form.stack",
    { onsubmit },
    field("Label", textInput({ name: "label", maxlength: 200, placeholder: "What it is for" })),
    field("Scope", select("scope", SCOPES)),
    field("Only for user", user, "A key that goes to a browser should be bound and expire."),
    field("Expires", select("life", LIVES)),
    h("div.row", h("button.primary", "Create key")),
  );
  const title = site ? `Keys of the site “${site}”` : "Keys";
  return h("div.columns.lead.top-aligned", card({ title }, list), card({ title: "New key" }, form, outlet));
}
