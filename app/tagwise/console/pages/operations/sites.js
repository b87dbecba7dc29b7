// The sites that this service holds beside the default one.

import { address, go } from "../../address.js";
import { api } from "../../api.js";
import { field, searchBox, textInput } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { paged, pageOf } from "../../ui/paged.js";
import { card, when } from "../../ui/parts.js";
import { acting, confirmed, empty, toast } from "../../ui/states.js";

function siteEntry({ site, created_at: created }, onChange) {
  const onclick = acting(async () => {
    const name = field("The site's name", textInput({ required: true, pattern: site.replaceAll(".", "\\.") }));
    const text = "Its posts, models and keys will be gone for good. Type its name to go on.";
    if (!(await confirmed(`Delete the site “${site}”?`, text, "Delete", name))) return;
    await api.delete(`admin/sites/${site}`);
    toast(`Deleted the site “${site}”.`);
    await onChange();
  });
  const keys = { href: address("operations/keys", { site }), "aria-label": `Keys of ${site}` };
  return h(
    "li",
    h("div.lines", h("strong", site), h("small.muted", "Made ", when(created))),
    h("a.button.small", keys, "Keys"),
    h("button.small", { onclick, "aria-label": `Delete ${site}` }, "Delete"),
  );
}

function siteForm() {
  const [name, outlet] = [textInput({ required: true, maxlength: 63, autocapitalize: "none" }), h("div")];
  const onsubmit = acting(async () => {
    const { site } = await api.post("admin/sites", { site: name.value.trim() });
    toast(`Made the site “${site}”. Now give it a key.`);
    go("operations/keys", { site });
  }, outlet);
  const hint = "Small letters, digits, dots, hyphens and underscores.";
  return h(
    "form.stack",
    { onsubmit },
    field("Name", name, hint),
    outlet,
    h("div.row", h("button.primary", "Create site")),
  );
}

export function sitesSection() {
  let [q, total] = ["", 0];

  async function load(offset) {
    const sites = (await api.get("admin/sites")).sites.filter(({ site }) => site.includes(q));
    total = sites.length;
    return pageOf(sites, offset);
  }

  function draw(sites) {
    if (!total)
      return q ? empty("No site matches") : empty("Only the default site", "That is all that one community needs.");
    const entry = (site) => siteEntry(site, list.reload);
    return [h("small.muted", `${count(total, "site")} beside the default one`), h("ul.entries", sites.map(entry))];
  }

  const list = paged(load, draw);
  const tools = searchBox("Search sites", q, (text) => {
    q = text.trim().toLowerCase();
    list.restart();
  });
  const text = "Each has its own posts, models and keys. Sign in with a site's key to see it.";
  return h(
    "div.columns.lead.top-aligned",
    card({ title: "Sites", text, tools }, list),
    card({ title: "New site" }, siteForm()),
  );
}
