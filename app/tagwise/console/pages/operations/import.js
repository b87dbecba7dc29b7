// Uploads a file.

import { remember } from "../../address.js";
import { api } from "../../api.js";
import { field } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { card, progressBar } from "../../ui/parts.js";
import { acting, confirmed } from "../../ui/states.js";
import { userInput } from "../../ui/user-picker.js";
import { choice, inFormWords, LABELS, moreOptions } from "./import-options.js";
import { summaryBox } from "./import-summary.js";

export function importSection({ job, owner: first }) {
  const owner = userInput({ value: first });
  const outlet = summaryBox(job);
  const onsubmit = acting(async ({ target, submitter }) => {
    const { file, column, quotes: plain, ...options } = Object.fromEntries(new FormData(target, submitter));
    if (options.replace && !options.dry_run) {
      const text = "The owner's posts that are not in the file will be deleted. A dry run counts them first.";
      if (!(await confirmed("Replace the owner's posts?", text, "Replace"))) return;
    }
    outlet.stop();
    fill(outlet, progressBar("Uploading"));
    const columns = column.split("\n").map((line) => line.trim());
    const query = { ...options, user: owner.user(), name: file.name.slice(-200), column: columns, quotes: !plain };
    const queued = await api.post("admin/imports", file, query).catch((error) => {
      throw Object.assign(error, { message: inFormWords(error.message) });
    });
    if (outlet.isConnected) remember({ job: queued.id });
    await outlet.follow(queued);
  }, outlet);
  const form = h(
    "form.stack",
    { onsubmit },
    field("File", h("input", { type: "file", name: "file", required: true })),
    h(
      "div.fields",
      field(LABELS.user, owner, "Whose posts they are, if the file names no users."),
      choice("private", "A file's own marks may make posts public. A personal export's unmarked posts are private."),
    ),
    moreOptions(),
    h("div.row", h("button.primary", "Import"), h("button", { name: "dry_run", value: "true" }, "Dry run")),
  );
  const text = "Bookmark HTML, CSV, xlsx, Parquet, JSON or a research set, gzipped or not.";
  return h("div.columns.top-aligned", card({ title: "Import a file", text }, form), card({ title: "Summary" }, outlet));
}
