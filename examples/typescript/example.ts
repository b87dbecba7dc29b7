// Saves a post and asks for tags, with types generated from the server's OpenAPI document.
//
//   TAGWISE_URL=http://127.0.0.1:8000 TAGWISE_KEY=<a write key> npm start

import createClient from "openapi-fetch";
import type { components, paths } from "./tagwise.js";

function connect(key: string | undefined) {
  return createClient<paths>({ baseUrl: process.env.TAGWISE_URL, headers: { Authorization: `Bearer ${key}` } });
}

function answer<Data>({ data, error }: { data?: Data; error?: unknown }): Data {
  if (data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

const user = "typescript-example";
const params = { path: { user } };

// The backend holds a write key, and makes a key for each browser that reaches one user alone.
const backend = connect(process.env.TAGWISE_KEY);
const post = { item: "https://example.org/starter", title: "A sourdough starter", tags: ["sourdough"] };
answer(await backend.POST("/users/{user}/posts", { params, body: post }));
const browser = connect(answer(await backend.POST("/admin/keys", { body: { scope: "read", user } })).key);

const { tags } = answer(await browser.POST("/users/{user}/tags/predict", { params, body: { title: "Rye sourdough" } }));
for (const { tag, score, reason } of tags) console.log(`${tag} (${score.toFixed(2)}): ${reason.text}`);

const { items } = answer(await browser.POST("/users/{user}/recommendations", { params, body: { n: 3 } }));
console.log(`${items.length} recommended items`);

answer(await backend.DELETE("/users/{user}", { params }));

// @ts-expect-error: the compiler catches a misspelt field.
export const misspelt: components["schemas"]["Prediction"] = { titel: "Rye sourdough" };
