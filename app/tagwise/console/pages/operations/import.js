// Uploads a file, follows its job and shows the summary.

import { address } from "../../address.js";
import { api, ApiError } from "../../api.js";
import { checkbox, field, select, textInput } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { count, number } from "../../ui/format.js";
import { card, facts, figures, table } from "../../ui/parts.js";
import { acting, confirmed, empty, note } from "../../ui/states.js";
import { isOpen, jobProgress, pause, progressBar } from "./jobs.js";

const PRIVACY = [
  ["", "As the file says"],
  ["true", "Make every post private"],
  ["false", "Public unless marked private"],
];
const DATES = [
  ["", "Recognise"],
  ["day-first", "Day first"],
  ["month-first", "Month first"],
  ["unix-seconds", "Unix seconds"],
  ["unix-milliseconds", "Unix milliseconds"],
  ["spreadsheet-days", "Spreadsheet days"],
];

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
    file.notes.map((text) => note(text)),
    file.rejections.length > 0 &&
      table(file.rejections, { Rejected: ({ line }) => `${file.unit} ${line}`, "Reason.fill": ({ reason }) => reason }),
    unlisted > 0 && h("p.muted", `And ${count(unlisted, "more row")}.`),
  ];
}

function summary(result) {
  const next = [
    "The posts count at once. ",
    h("a", { href: address("operations") }, "Retrain"),
    " to learn rules from them, or ",
    h("a", { href: address("try") }, "try them now"),
    ".",
  ];
  return [
    note(result.dry_run ? "This was a dry run: nothing was written." : next),
    figures({
      "Posts added": result.posts_added,
      Updated: result.posts_updated,
      Unchanged: result.posts_unchanged,
      ...(result.posts_removed > 0 && { Removed: result.posts_removed }),
      ...(result.items_added > 0 && { "Items added": result.items_added }),
      ...(result.items_updated > 0 && { "Items updated": result.items_updated }),
    }),
    result.files.map(fileReport),
  ];
}

async function follow(job, outlet) {
  while (isOpen(job) && outlet.isConnected) {
    fill(outlet, jobProgress(job));
    await pause();
    try {
      job = await api.get(`admin/jobs/${job.id}`);
    } catch (error) {
      // The job goes on through an outage, so the page does too.
      if (error.status !== 0 && error.status < 500) throw error;
    }
  }
  if (job.state === "failed") throw new ApiError(422, `Nothing was imported. ${job.error}`);
  if (job.result) fill(outlet, summary(job.result));
}

function moreOptions() {
  return h(
    "details",
    h("summary", "More options"),
    h(
      "div.stack",
      h(
        "div.fields",
        field("Dates", select("dates", DATES)),
        field("Encoding", textInput({ name: "encoding", placeholder: "Recognise" })),
        field("Tag separator", textInput({ name: "tag_separator", placeholder: "Recognise" })),
        field("Sheet", textInput({ name: "sheet" })),
      ),
      field("Columns", h("textarea", { name: "column", rows: 2, placeholder: "item=Link" }), "FIELD=NAME, one a line."),
      checkbox("folders_as_tags", "Turn folders into tags"),
      checkbox("plain_quotes", "Quotation marks are ordinary text"),
      checkbox("strict", "Import nothing if a row is rejected"),
      checkbox("replace", "Delete the owner's posts that are not in the file"),
    ),
  );
}

export function importSection() {
  const outlet = h(
    "div.stack",
    { "aria-live": "polite" },
    empty("No file yet", "A dry run shows the summary and writes nothing."),
  );
  const onsubmit = acting(async ({ target, submitter }) => {
    const { file, column, plain_quotes: plain, ...options } = Object.fromEntries(new FormData(target, submitter));
    if (options.replace && !options.dry_run) {
      const text = "The owner's posts that are not in the file will be deleted. A dry run counts them first.";
      if (!(await confirmed("Replace the owner's posts?", text, "Replace"))) return;
    }
    fill(outlet, progressBar("Uploading"));
    const columns = column.split("\n").map((line) => line.trim());
    const query = { ...options, name: file.name.slice(-200), column: columns, quotes: !plain };
    await follow(await api.post("admin/imports", file, query), outlet);
  }, outlet);
  const form = h(
    "form.stack",
    { onsubmit },
    field("File", h("input", { type: "file", name: "file", required: true })),
    h(
      "div.fields",
      field("Owner", textInput({ name: "user" }), "For a file that names no users."),
      field("Privacy", select("private", PRIVACY), "A personal export is private by default."),
    ),
    moreOptions(),
    h("div.row", h("button.primary", "Import"), h("button", { name: "dry_run", value: "true" }, "Dry run")),
  );
  const text = "Bookmark HTML, CSV, xlsx, Parquet, JSON or a research set, gzipped or not.";
  return h("div.columns.top-aligned", card({ title: "Import a file", text }, form), card({ title: "Summary" }, outlet));
}
