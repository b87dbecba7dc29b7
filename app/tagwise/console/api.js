// The public API, and the key that it is called with. The key lasts as long as the browser's tab.

const ROOT = new URL("..", import.meta.url);
const STORED = `tagwise-key:${ROOT.pathname}`;

/** Fires "refused" when the service no longer takes the key. */
export const session = Object.assign(new EventTarget(), {
  /** What GET /key said of the key, or null before signing in. */
  key: null,
  secret: sessionStorage.getItem(STORED),
});

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

let clockLag = 0;

/** Unix seconds, never behind the service's clock: a change dated too early would lose to those made before it. */
export const now = () => (Date.now() + clockLag) / 1000;
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

export const authorization = (secret = session.secret) => ({ Authorization: `Bearer ${secret}` });
export const isAdmin = () => session.key.scope === "admin";
export const managesSites = () => isAdmin() && session.key.site === "default";
export const canWrite = () => session.key.scope !== "read";
export const userPath = (user, rest = "") => `users/${encodeURIComponent(user)}${rest}`;

/** Empty values are left out, and a list repeats its name. */
export function queryString(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs.filter(([, value]) => (value ?? "") !== "")).toString();
}

async function send(method, path, { query = {}, body, secret, tries = 5 } = {}) {
  const url = new URL(path, ROOT);
  url.search = queryString(query);
  const type = body instanceof Blob ? "application/octet-stream" : "application/json";
  let response;
  try {
    response = await fetch(url, {
      method,
      headers: { ...authorization(secret), ...(body && { "Content-Type": type }) },
      body: body instanceof Blob ? body : JSON.stringify(body),
      cache: "no-store",
    });
  } catch {
    throw new ApiError(0, "The service did not answer. Check that it is running.");
  }
  clockLag = Math.max(clockLag, Date.parse(response.headers.get("Date")) - Date.now() || 0);
  if (response.status === 429 && tries > 1) {
    await pause(Number(response.headers.get("Retry-After")) || 1);
    return send(method, path, { query, body, secret, tries: tries - 1 });
  }
  if (response.ok) return response.status === 204 ? null : response.json();
  if (response.status === 401 && !secret) session.dispatchEvent(new Event("refused"));
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem.detail ?? `The service answered with status ${response.status}.`);
}

export const api = {
  get: (path, query) => send("GET", path, { query }),
  post: (path, body, query) => send("POST", path, { body, query }),
  put: (path, body, query) => send("PUT", path, { body, query }),
  delete: (path, query) => send("DELETE", path, { query }),
};

export async function signIn(secret) {
  // fetch refuses such a header before sending it, which would look like an outage.
  if (!/^[ -~]+$/.test(secret)) throw new ApiError(401, "That is not a key: it holds a character that no key has.");
  session.key = await send("GET", "key", { secret });
  session.secret = secret;
  sessionStorage.setItem(STORED, secret);
}

export function signOut() {
  session.key = session.secret = null;
  sessionStorage.removeItem(STORED);
}
