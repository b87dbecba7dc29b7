// The size of the data, the model and its history, kept current while the page is open.

import { api, pause } from "../../api.js";
import { chart } from "../../ui/chart.js";
import { fill, h } from "../../ui/dom.js";
import { keepingFocus } from "../../ui/focus.js";
import { count, number, percent } from "../../ui/format.js";
import { card, figures, GRANULARITIES, granularityBadge, table } from "../../ui/parts.js";
import { acting, empty, problem, region } from "../../ui/states.js";
import { begin } from "../begin.js";
import { encoderDetails, isEncoding } from "./encoder.js";
import { isOpen, jobProgress, jobTable, POLL_SECONDS } from "./jobs.js";
import { modelDetails, modelTable } from "./models.js";

async function load() {
  // Jobs come first, so that a job which is seen to have ended has its model in the other two answers.
  const { jobs } = await api.get("admin/jobs", { limit: 8 });
  const [status, { models }] = await Promise.all([api.get("admin/status"), api.get("admin/models")]);
  return { jobs, status, models };
}

/** An element that is drawn again only when its data changes, so that polling disturbs no focus or selection. */
function steady(draw) {
  const element = h("div.stack");
  let shown;
  element.show = (...data) => {
    const now = JSON.stringify(data, (key, value) => (key === "age_seconds" ? Math.floor(value / 60) : value));
    if (now !== shown) keepingFocus(element, () => fill(element, draw(...data)));
    shown = now;
  };
  return element;
}

function sizes({ users, items, tags, posts, taggings }) {
  if (!posts && !items) return begin();
  return figures({ Users: users, Items: items, Tags: tags, Posts: posts, Taggings: taggings });
}

function levels(users, summary) {
  const names = Object.keys(GRANULARITIES);
  const total = names.reduce((sum, name) => sum + users[name], 0);
  if (!total) return empty("No users yet");
  const starts = { canonical: 0, stereotype: summary?.stereotype_from, individual: summary?.individual_from };
  const ring = chart(names.map((name) => `${name}: ${count(users[name], "user")}`).join(", "), (colour) => ({
    type: "doughnut",
    data: { labels: names, datasets: [{ data: names.map((name) => users[name]), backgroundColor: names.map(colour) }] },
    options: {
      cutout: "70%",
      borderColor: colour("surface"),
      borderRadius: 4,
      plugins: { legend: { display: false } },
    },
  }));
  const legend = table(names, {
    Granularity: granularityBadge,
    ...(summary && { "From.number": (name) => number(starts[name]) }),
    "Users.number": (name) => number(users[name]),
    "Share.number": (name) => percent(users[name] / total),
  });
  return [h("div.ring", ring), legend];
}

function training(job) {
  if (job && isOpen(job)) return jobProgress(job);
  return job?.state === "failed" && problem(`The last training failed: ${job.error}`);
}

function overview(first) {
  const warning = steady((message) => message && problem(message));
  const [data, model, users, progress, jobs] = [sizes, modelDetails, levels, training, jobTable].map(steady);
  const encoder = steady(encoderDetails);
  const history = steady((models, training) => modelTable(models, training, refresh));
  let latest = 0;
  let busy;

  function show({ status, models, jobs: all }) {
    busy = all.some(isOpen) || isEncoding(status.encoder);
    warning.show(!status.writable && "The database is away. Answers come from memory, and writes are refused.");
    data.show(status.data);
    encoder.show(status.encoder);
    model.show(status.model);
    users.show(status.users_by_granularity, status.model?.summary);
    progress.show(all.find((job) => job.state === "running") ?? all.find((job) => job.kind === "train"));
    history.show(
      models,
      all.some((job) => job.kind === "train" && isOpen(job)),
    );
    jobs.show(all, Math.floor(Date.now() / 60_000));
  }

  async function refresh() {
    const mine = ++latest;
    try {
      const answer = await load();
      if (mine === latest) show(answer);
    } catch (error) {
      warning.show(error.message);
    }
  }

  async function watch() {
    for (let tick = 1; await pause(POLL_SECONDS), page.isConnected; tick++) {
      if (!document.hidden && (busy || tick % 6 === 0)) await refresh();
    }
  }

  const retrain = h("button.primary", { onclick: acting(() => api.post("admin/retrain").then(refresh)) }, "Retrain");
  const page = h(
    "div.stack",
    warning,
    data,
    h(
      "div.columns.lead",
      card({ title: "Active model", text: "New posts count without retraining.", tools: retrain }, progress, model),
      card({ title: "Users by granularity", text: "A user's tag count selects whose rules they get." }, users),
    ),
    h(
      "div.columns.lead",
      card({ title: "Jobs" }, jobs),
      h("div.stack", card({ title: "Models" }, history), card({ title: "Encoder" }, encoder)),
    ),
  );
  show(first);
  watch();
  return page;
}

export const overviewSection = () => region(load, overview);
