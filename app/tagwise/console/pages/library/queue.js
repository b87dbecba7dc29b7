// A user's untagged posts, the place reached among them, and the decisions that can be undone.

import { api, now, userPath } from "../../api.js";
import { postsOf } from "../../posts.js";
import { titleOf } from "../posts/entry.js";

const PAGE = 100;
const LONGEST_TEXT = 20_000;
const MOST_REJECTED = 1000;

const asPage = (post) => ({
  item: post.item,
  title: titleOf(post),
  text: post.text?.slice(0, LONGEST_TEXT).toWellFormed(),
});
const untagged = ({ item, machine_tags }) => ({ item, tags: [], machine_tags });

export class Queue {
  /** How many posts wait, and how many were set aside by a rejection. */
  sizes = { waiting: 0, rejected: 0 };
  at = 0;
  #loaded = [];
  #next = "";
  #history = [];

  /** With `rejected`, it goes through the posts that were set aside. */
  constructor(user, rejected) {
    Object.assign(this, { user, rejected, posts: postsOf(user) });
  }

  get size() {
    return this.rejected ? this.sizes.rejected : this.sizes.waiting;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  restart() {
    [this.at, this.#loaded, this.#next] = [0, [], ""];
  }

  /** The post under review with its suggestions, which have learned from every decision so far. Null at the end. */
  async current() {
    while (this.at >= this.#loaded.length && this.#next !== null) {
      const page = await this.#page(this.#next);
      this.#loaded.push(...page.posts);
      this.#next = page.next;
    }
    const listed = this.#loaded[this.at];
    if (!listed) return null;
    const seen = now();
    const [stored, [suggestions]] = await Promise.all([this.posts.get(listed.item), this.#propose([listed], 0)]);
    if (stored?.tags.length === 0) return { post: { ...listed, ...stored }, suggestions, seen };
    this.#take();
    return this.current();
  }

  async accept({ post, seen }, tags) {
    await this.posts.write({ item: post.item, tags }, seen);
    this.#decided(post, () => this.posts.write(untagged(post)));
  }

  async reject({ post, seen }, tags) {
    const { item, machine_tags: machine, rejected_tags: before } = post;
    const path = userPath(this.user, "/rejections");
    if (machine.length)
      await this.posts.write({ item, machine_tags: machine.filter((it) => !tags.includes(it)) }, seen);
    await api.put(path, { item, tags: [...before, ...tags].slice(-MOST_REJECTED) });
    this.#decided(post, async () => {
      if (machine.length) await this.posts.write({ item, machine_tags: machine });
      await (this.rejected ? api.put(path, { item, tags: before }) : api.delete(path, { item }));
    });
  }

  /** Whether the model and the encoder have caught up with the user's posts. Asking sets them to it. */
  async isPrepared() {
    return (await api.post(userPath(this.user, "/backlog/preparation"))).ready;
  }

  /** Every post of the queue that has suggestions of at least this probability, with them. */
  async proposals(minScore, onProgress) {
    const found = { seen: now(), posts: [] };
    for (let next = "", done = 0; next !== null;) {
      const page = await this.#page(next);
      const answers = await this.#propose(page.posts, minScore);
      const proposed = page.posts.map((post, at) => ({ ...post, tags: answers[at].map(({ tag }) => tag) }));
      found.posts.push(...proposed.filter(({ tags }) => tags.length));
      done += page.posts.length;
      onProgress(done / Math.max(1, this.size));
      next = page.next;
    }
    return found;
  }

  /** Resolves to the number of posts that were tagged. */
  async acceptAll({ posts, seen }, onProgress) {
    const before = new Map(posts.map((post) => [post.item, untagged(post)]));
    const written = [];
    this.#history.push(() => this.posts.writeAll(written, now()).then(() => this.restart()));
    const writes = posts.map(({ item, tags }) => ({ item, tags }));
    try {
      await this.posts.writeAll(writes, seen, (batch) => {
        written.push(...batch.map(({ item }) => before.get(item)));
        onProgress(written.length / posts.length);
      });
    } finally {
      this.restart();
    }
    return written.length;
  }

  async undo() {
    await this.#history.at(-1)?.();
    this.#history.pop();
  }

  /** Read the sizes again, after a decision. */
  async count() {
    await this.#page("", 1);
  }

  async #page(cursor, limit = PAGE) {
    const page = await api.get(userPath(this.user, "/backlog"), { rejected: this.rejected, cursor, limit });
    this.sizes = { waiting: page.waiting, rejected: page.rejected };
    return page;
  }

  async #propose(posts, minScore) {
    const asked = { pages: posts.map(asPage), min_score: minScore, new_tags: true };
    const { tags } = await api.post(userPath(this.user, "/backlog/proposals"), asked);
    return posts.map(({ item }) => (Object.hasOwn(tags, item) ? tags[item] : []));
  }

  #take() {
    this.#loaded.splice(this.at, 1);
  }

  #decided(post, revert) {
    const [at, loaded] = [this.at, this.#loaded];
    this.#take();
    this.#history.push(async () => {
      await revert();
      if (loaded !== this.#loaded) return this.restart();
      loaded.splice(at, 0, post);
      this.at = at;
    });
  }
}
