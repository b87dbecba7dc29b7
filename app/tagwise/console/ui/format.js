// Numbers and times in words. The console's text is English, so these are too.

const UNITS = { year: 31_557_600, month: 2_629_800, day: 86_400, hour: 3600, minute: 60 };
const relative = new Intl.RelativeTimeFormat("en");

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const date = (iso) => new Date(iso).toLocaleDateString("en", { dateStyle: "medium" });
export const moment = (iso) => new Date(iso).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

export function ago(seconds) {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => Math.abs(seconds) >= size) ?? [];
  if (!unit) return seconds < -5 ? "within a minute" : "just now";
  return relative.format(-Math.round(seconds / size), unit);
}

export const secondsBetween = (start, end = Date.now()) => (new Date(end) - new Date(start)) / 1000;

export function duration(seconds) {
  const whole = Math.max(1, Math.round(seconds));
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

/** An id with a mark for each space or control character that could not be seen. */
export const visible = (id) =>
  id.replace(/^\s+|\s+$|\s{2,}|[^\S ]|[\p{Cc}\u200b\u2060]/gu, (it) => "␣".repeat(it.length));
