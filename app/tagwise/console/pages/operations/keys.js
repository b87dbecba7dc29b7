// Creating and revoking keys.

import { api, session } from "../../api.js";
import { field, select, textInput } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { secondsBetween } from "../../ui/format.js";
import { badge, card, table, when } from "../../ui/parts.js";
import { acting, confirmed, empty, region, toast } from "../../ui/states.js";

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
  if (!end) return h("span.muted", "Never");
  return secondsBetween(end) > 0 ? badge("Expired", "bad") : when(end);
}

function keyTable(keys, onChange) {
  if (!keys.length) return empty("No stored keys", "A key that is set by TAGWISE_ADMIN_KEY is not listed.");
  const name = (key) => key.label || `Key ${key.id}`;
  const revoke = (key) => {
    const onclick = acting(async () => {
      const own = key.id === session.key.id;
      const text = own
        ? "You are signed in with it, and will be signed out."
        : "Whatever uses it is refused from now on.";
      if (!(await confirmed(`Revoke “${name(key)}”?`, text, "Revoke"))) return;
      await api.delete(`admin/keys/${key.id}`);
      await onChange();
    });
    return h("button.small", { onclick, "aria-label": `Revoke ${name(key)}` }, "Revoke");
  };
  return table(keys, {
    "Key.fill": (key) => h("div.lines", h("bdi", name(key)), key.user && h("small.muted", "only ", h("bdi", key.user))),
    Scope: (key) => badge(key.scope),
    "Created.wide-only": (key) => when(key.created_at),
    Expires: expiry,
    "Action.action": revoke,
  });
}

export function keysSection() {
  const list = region(
    () => api.get("admin/keys"),
    ({ keys }) => keyTable(keys, list.reload),
  );
  const outlet = h("div");
  const onsubmit = acting(async ({ target }) => {
    const { scope, label, user, life } = Object.fromEntries(new FormData(target));
    const body = { scope, label: label || null, user: user || null, expires_in: Number(life) || null };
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
    field("Only for user", textInput({ name: "user" }), "A key that goes to a browser should be bound and expire."),
    field("Expires", select("life", LIVES)),
    h("div.row", h("button.primary", "Create key")),
  );
  return h("div.columns.lead.top-aligned", card({ title: "Keys" }, list), card({ title: "New key" }, form, outlet));
}
