// An import's options as form fields, and the service's messages in the words of those fields.

import { checkbox, field, select, textInput } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";

/** By query parameter. */
export const LABELS = {
  user: "Owner",
  private: "Privacy",
  dates: "Dates",
  encoding: "Encoding",
  tag_separator: "Tag separator",
  sheet: "Sheet",
  column: "Columns",
  folders_as_tags: "Turn folders into tags",
  quotes: "Quotation marks are ordinary text",
  catalogue: "The table lists items for every user, not posts",
  strict: "Import nothing if a row is rejected",
  replace: "Delete the owner's posts that are not in the file",
};
const CHOICES = {
  private: { "": "As the file says", true: "Make every post private", false: "Public unless marked private" },
  dates: {
    "": "Recognise",
    "day-first": "Day first",
    "month-first": "Month first",
    "unix-seconds": "Unix seconds",
    "unix-milliseconds": "Unix milliseconds",
    "spreadsheet-days": "Spreadsheet days",
  },
};
const BOXES = ["folders_as_tags", "quotes", "catalogue", "strict", "replace"];

export const choice = (name, hint) => field(LABELS[name], select(name, Object.entries(CHOICES[name])), hint);
const text = (name, placeholder) => field(LABELS[name], textInput({ name, placeholder }));

export function moreOptions() {
  const columns = h("textarea", { name: "column", rows: 2, placeholder: "item=Link" });
  return h(
    "details",
    h("summary", "More options"),
    h(
      "div.stack",
      h(
        "div.fields",
        choice("dates"),
        text("encoding", "Recognise"),
        text("tag_separator", "Recognise"),
        text("sheet"),
      ),
      field(LABELS.column, columns, "FIELD=NAME, one a line."),
      BOXES.map((name) => checkbox(name, LABELS[name])),
    ),
  );
}

/** The service names an option as `parameter` or `parameter=value`, in backticks. */
export function inFormWords(message) {
  return message.replace(/`([a-z_]+)(?:=([^`]*))?`/g, (whole, name, value) => {
    if (!Object.hasOwn(LABELS, name)) return whole;
    if (!value || name === "user" || BOXES.includes(name)) return `“${LABELS[name]}”`;
    return `“${CHOICES[name]?.[value] ?? value}” under ${LABELS[name]}`;
  });
}
