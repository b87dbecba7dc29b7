// Training and import jobs: their progress and their history.

import { address } from "../../address.js";
import { h } from "../../ui/dom.js";
import { capitalised, count, duration, number, secondsBetween } from "../../ui/format.js";
import { badge, progressBar, table, when } from "../../ui/parts.js";
import { empty } from "../../ui/states.js";
import { inFormWords } from "./import-options.js";

const KINDS = { train: "Training", import: "Import" };
const TONES = { queued: "plain", running: "plain", succeeded: "good", failed: "bad" };

export const isOpen = (job) => job.state === "queued" || job.state === "running";
export const POLL_SECONDS = 0.6;

export function jobProgress(job) {
  if (job.state === "queued") return progressBar(`${KINDS[job.kind]} is waiting for a worker`);
  return progressBar(capitalised(job.stage ?? "starting"), job.progress);
}

function changes(result) {
  const rejected = result.files.reduce((sum, file) => sum + file.rows_rejected, 0);
  const parts = [
    `${count(result.posts_added, "post")} added`,
    result.posts_updated && `${number(result.posts_updated)} updated`,
    result.posts_removed && `${number(result.posts_removed)} deleted`,
    result.items_added + result.items_updated &&
      count(result.items_added + result.items_updated, "catalogue entry", "catalogue entries"),
    rejected && `${count(rejected, "row")} rejected`,
  ];
  return `${result.dry_run ? "Dry run: " : ""}${parts.filter(Boolean).join(", ")}`;
}

function outcome({ id, kind, error, result }) {
  if (error) return h("small.bad", inFormWords(error));
  if (kind !== "import" || !result) return null;
  return h("small", h("a", { href: address("operations/import", { job: id }) }, changes(result)));
}

export function jobTable(jobs) {
  if (!jobs.length) return empty("No jobs yet");
  return table(jobs, {
    "Job.fill": (job) => h("div.lines", h("span", `${KINDS[job.kind]} `, h("span.muted", `#${job.id}`)), outcome(job)),
    Asked: (job) => when(job.created_at),
    "Took.number.wide-only": ({ started_at: start, finished_at: end }) =>
      start && end && duration(secondsBetween(start, end)),
    "State.action": (job) => badge(capitalised(job.state), TONES[job.state]),
  });
}
