// Tags as text: when two are the same, and where one ends.

export const tidy = (text) => text.normalize("NFC").trim().replace(/\s+/g, " ");
export const identity = (tag) => tidy(tag).toUpperCase().toLowerCase();

export function distinct(tags) {
  const found = new Map();
  for (const tag of tags.map(tidy)) if (tag && !found.has(identity(tag))) found.set(identity(tag), tag);
  return [...found.values()];
}

export const split = (text, separator) => text.split(separator).flatMap((part) => part.split(/[\r\n]/));

// What the separator's key gives on Chinese, Japanese and Arabic keyboards.
const TYPED_AS = { ",": /[，、､،]/g, ";": /[；؛]/g, " ": /\u3000/g };

export function splitTyped(text, separator) {
  return split(Object.hasOwn(TYPED_AS, separator) ? text.replace(TYPED_AS[separator], separator) : text, separator);
}
