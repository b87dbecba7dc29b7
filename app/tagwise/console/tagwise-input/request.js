// The prediction that an element's attributes and its form ask for.

const SERVICE = new URL("../..", import.meta.url).href;
/** Each part of the item, and the attribute that holds its fixed value. */
export const CONTEXT = { item: "item", title: "item-title", text: "item-text" };
// A request past the service's limits would be refused, and the start of a text says enough.
const LONGEST = { item: 4096, title: 4096, text: 20000, prefix: 200, tag: 200, tags: 1000 };

const storable = (text) => text.replace(/[\p{Surrogate}\0]/gu, "");
const clipped = (text, length) => storable(text.trim().slice(0, length));

export const contextField = (host, name) => host.form?.elements.namedItem(host.getAttribute(`${name}-field`) ?? "");

/** `{url, headers, body}`, or null when there is nothing to ask. With `prefix`, it asks for completions. */
export function request(host, n, prefix) {
  const [endpoint, user, key] = ["endpoint", "user", "api-key"].map((name) => host.getAttribute(name));
  if (!n || !(endpoint || user)) return null;
  const tags = host.tags.filter((tag) => [...tag].length <= LONGEST.tag);
  const body = { n, tags: tags.slice(0, LONGEST.tags).map(storable) };
  for (const [name, attribute] of Object.entries(CONTEXT)) {
    const text = contextField(host, name)?.value ?? host.getAttribute(attribute);
    if (text?.trim()) body[name] = clipped(text, LONGEST[name]);
  }
  if (prefix) body.prefix = clipped(prefix, LONGEST.prefix);
  else if (host.hasAttribute("min-score")) body.min_score = Number(host.getAttribute("min-score"));
  if (host.getAttribute("separator") === " ") body.spaces = false;
  if (host.hasAttribute("own-only")) body.own_only = true;
  if (host.hasAttribute("new-tags")) body.new_tags = true;
  if (host.hasAttribute("strategy")) body.strategy = host.getAttribute("strategy");
  const service = (host.getAttribute("service") ?? SERVICE).replace(/\/$/, "");
  const url = endpoint || `${service}/users/${encodeURIComponent(user)}/tags/predict`;
  return { url, body, headers: { ...(key && { Authorization: `Bearer ${key}` }), ...host.headers } };
}
