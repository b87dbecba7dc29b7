// Each connector's last run.

import { address } from "../../address.js";
import { api, userPath } from "../../api.js";
import { h } from "../../ui/dom.js";
import { count, duration, number, percent, secondsBetween } from "../../ui/format.js";
import { badge, card, facts, userName, when } from "../../ui/parts.js";
import { acting, confirmed, empty, problem, region } from "../../ui/states.js";

const MODES = {
  preview: { name: "Preview", tagged: "Would be tagged" },
  write: { name: "Wrote tags", tagged: "Tagged" },
  undo: { name: "Took its tags back", tagged: "Cleared" },
};

function figuresOf(run) {
  const share = run.mode === "undo" ? "" : ` of ${number(run.untagged)} untagged`;
  const measured = run.precision !== null && `${percent(run.precision)} on ${count(run.held_out, "held-out post")}`;
  return facts({
    Bookmarks: number(run.bookmarks),
    "New or changed": number(run.mirrored),
    Deleted: number(run.deleted),
    ...(run.skipped > 0 && { Skipped: number(run.skipped) }),
    [MODES[run.mode].tagged]: `${number(run.tagged)}${share}`,
    ...(measured && { Precision: measured }),
  });
}

function lastRun(run) {
  if (!run) return h("p.muted", "It has not finished a run yet.");
  const took = duration(secondsBetween(run.started_at, run.finished_at));
  const state = run.state === "failed" ? badge("Failed", "bad") : badge(MODES[run.mode].name, "good");
  return [
    h("p.row", state, h("span.muted", when(run.finished_at), `, in ${took}`)),
    run.error ? problem(run.error) : figuresOf(run),
  ];
}

function connectorCard({ user, name, host, url, last_run: run }, onChange) {
  const onclick = acting(async () => {
    const text =
      "The tags that it wrote stay at the host, and from then on count as the person's. Its posts stay here.";
    if (!(await confirmed("Forget this connector?", text, "Forget"))) return;
    await api.delete(userPath(user, `/connectors/${encodeURIComponent(name)}`));
    await onChange();
  });
  const owner = h("a", { href: address("library", { user }) }, userName(user));
  const tools = h("button.small", { onclick, "aria-label": `Forget ${host} of ${user}` }, "Forget");
  return card({ title: host, text: [h("bdi", url), " for ", owner], tools }, lastRun(run));
}

function howToConnect() {
  return card(
    { title: "Connectors", text: "A connector keeps a bookmark manager's library here, and can tag it there." },
    empty("None has run yet", "They work with linkding, Karakeep, Linkwarden, Shaarli and wallabag. Run:"),
    h("code.command", "TAGWISE_HOST_TOKEN=TOKEN tagwise connect linkding URL --user me"),
  );
}

export function connectorsSection() {
  const draw = ({ connectors }) =>
    connectors.length
      ? h(
          "div.columns.top-aligned",
          connectors.map((connector) => connectorCard(connector, list.reload)),
        )
      : howToConnect();
  const list = region(() => api.get("admin/connectors"), draw);
  return list;
}
