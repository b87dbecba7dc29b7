// Follows an import's job and shows what it did. The summary is the job's, so it outlasts a reload.

import { address } from "../../address.js";
import { api, ApiError, pause, userPath } from "../../api.js";
import { fill, h } from "../../ui/dom.js";
import { count, number } from "../../ui/format.js";
import { facts, figures, table, when } from "../../ui/parts.js";
import { empty, loading, note, problem } from "../../ui/states.js";
import { inFormWords } from "./import-options.js";
import { isOpen, jobProgress, POLL_SECONDS } from "./jobs.js";

function fileReport(file) {
  const unlisted = file.rows_rejected - file.rejections.length;
  return [
    facts({
      File: h("bdi", file.name),
      Format: file.format,
      ...(file.encoding && { Encoding: file.encoding }),
      "Rows read": number(file.rows_read),
      "Rows rejected": number(file.rows_rejected),
    }),
    file.notes.map((text) => note(inFormWords(text))),
    file.rejections.length > 0 &&
      table(file.rejections, { Rejected: ({ line }) => `${file.unit} ${line}`, "Reason.fill": ({ reason }) => reason }),
    unlisted > 0 && h("p.muted", `And ${count(unlisted, "more row")}.`),
  ];
}

async function nextStep({ owners = [] }) {
  const [user] = owners;
  const { waiting } = user ? await api.get(userPath(user, "/backlog"), { limit: 1 }) : {};
  const link = (page, text) => h("a.button.primary", { href: address(page, { user }) }, text);
  const [text, action] = waiting
    ? [`${count(waiting, "post has", "posts have")} no tags.`, link("library/review", "Review untagged posts")]
    : ["The posts count at once.", link("try", "Try them now")];
  return h("div.notice.good", h("span", text), action);
}

async function summary({ id, result, finished_at: finished }) {
  return [
    h("p.muted.small", `Import #${id}, `, when(finished)),
    result.dry_run ? note("This was a dry run: nothing was written.") : await nextStep(result),
    figures({
      "Posts added": result.posts_added,
      Updated: result.posts_updated,
      Unchanged: result.posts_unchanged,
      ...(result.posts_removed > 0 && { Deleted: result.posts_removed }),
      ...(result.items_added > 0 && { "Items added": result.items_added }),
      ...(result.items_updated > 0 && { "Items updated": result.items_updated }),
    }),
    result.posts_public + result.posts_private > 0 &&
      h("p.muted", `${count(result.posts_private, "post")} private, ${number(result.posts_public)} public.`),
    result.files.map(fileReport),
  ];
}

async function lastImport(id) {
  if (id) return api.get(`admin/jobs/${encodeURIComponent(id)}`);
  const last = (await api.get("admin/jobs")).jobs.find(({ kind }) => kind === "import");
  // An old failure would greet every visit. Jobs lists it.
  return last?.state === "failed" ? null : last;
}

/** Shows the job `id`, or else the last import. `follow(job)` turns to another, and `stop()` to none. */
export function summaryBox(id) {
  const box = h("div.stack", { "aria-live": "polite" }, loading());
  let turn = 0;

  async function follow(job, mine = ++turn) {
    const show = (content) => mine === turn && fill(box, content);
    if (job?.kind !== "import") return show(empty("No file yet", "A dry run shows the summary and writes nothing."));
    while (isOpen(job)) {
      if (!show(jobProgress(job))?.isConnected) return;
      await pause(POLL_SECONDS);
      try {
        job = await api.get(`admin/jobs/${job.id}`);
      } catch (error) {
        // The job goes on through an outage, so the page does too.
        if (error.status !== 0 && error.status < 500) throw error;
      }
    }
    if (job.state === "failed") throw new ApiError(422, `Import #${job.id} changed nothing. ${inFormWords(job.error)}`);
    show(job.result ? await summary(job) : empty("Its summary is no longer kept"));
  }

  lastImport(id)
    .then((job) => follow(job, 0))
    .catch((error) => turn === 0 && fill(box, problem(error.message)));
  return Object.assign(box, { follow, stop: () => turn++ });
}
