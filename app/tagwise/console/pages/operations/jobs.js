// Training and import jobs: their progress and their history.

import { h } from "../../ui/dom.js";
import { capitalised, count, duration, percent, secondsBetween } from "../../ui/format.js";
import { badge, table, when } from "../../ui/parts.js";
import { empty } from "../../ui/states.js";

const KINDS = { train: "Training", import: "Import" };
const TONES = { queued: "plain", running: "plain", succeeded: "good", failed: "bad" };

export const isOpen = (job) => job.state === "queued" || job.state === "running";
export const pause = () => new Promise((resolve) => setTimeout(resolve, 600));

/** With no `share`, the bar shows only that something is going on. */
export function progressBar(text, share) {
  const line = h("div.row.apart", h("span", text), share !== undefined && h("span.muted", percent(share)));
  return h("div.progress", { "aria-live": "off" }, line, h("progress", { value: share, "aria-label": text }));
}

export function jobProgress(job) {
  if (job.state === "queued") return progressBar(`${KINDS[job.kind]} is waiting for a worker`);
  return progressBar(capitalised(job.stage ?? "starting"), job.progress);
}

function outcome({ kind, error, result }) {
  if (error) return h("small.bad", error);
  if (kind !== "import" || !result) return null;
  return h("small.muted", result.dry_run ? "Dry run" : `${count(result.posts_added, "post")} added`);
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
