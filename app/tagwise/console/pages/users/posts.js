// A user's posts, the last saved first.

import { api, userPath } from "../../api.js";
import { h } from "../../ui/dom.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { postEntry } from "../posts/entry.js";

export function postList(user) {
  async function load(cursor) {
    const { posts, next } = await api.get(userPath(user, "/library"), { limit: 8, cursor });
    return { rows: posts, next };
  }

  const entry = (post) => postEntry(post, user, list.reload);
  const list = paged(load, (posts) => (posts.length ? h("ol.entries", posts.map(entry)) : empty("No posts")));
  return list;
}
