// One user's posts. Every change says when it was made, so that a late one cannot undo a newer.

import { api, ApiError, now, userPath } from "./api.js";

const BATCH = 200;

function unlessIgnored(reply) {
  if (reply.ignored) throw new ApiError(409, "Nothing was changed: this post has a newer change from somewhere else.");
  return reply;
}

/** `modified` is by default now. Give the time of a reading, and whatever has changed since then stays as it is. */
export function postsOf(user) {
  const path = userPath(user, "/posts");
  return {
    get: (item) => api.get(path, { item }).then(({ posts }) => posts[0]),
    write: (post, modified = now()) => api.post(path, { ...post, modified }).then(unlessIgnored),
    remove: (item) => api.delete(path, { item, modified: now() }).then(unlessIgnored),

    /** `onWritten` gets each batch's posts that took effect, so that a failure half way loses count of none. */
    async writeAll(posts, modified, onWritten) {
      for (let at = 0; at < posts.length; at += BATCH) {
        const batch = posts.slice(at, at + BATCH);
        const { ignored_items: ignored = [] } = await api.post(`${path}/batch`, { posts: batch, modified });
        onWritten?.(batch.filter(({ item }) => !ignored.includes(item)));
      }
    },
  };
}
