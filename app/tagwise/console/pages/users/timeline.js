// A user's main tags over time.

import { chart } from "../../ui/chart.js";
import { card } from "../../ui/parts.js";
import { empty } from "../../ui/states.js";

const LONGEST_LABEL = 24;

function label(iso, period) {
  const start = new Date(iso);
  if (period === "quarter") return `Q${Math.floor(start.getUTCMonth() / 3) + 1} ${start.getUTCFullYear()}`;
  const parts = { year: {}, month: { month: "short" } }[period] ?? { month: "short", day: "numeric" };
  return start.toLocaleDateString("en", { ...parts, year: "numeric", timeZone: "UTC" });
}

function shortened(tag) {
  const letters = [...tag];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL).join("")}…` : tag;
}

export function timelineCard(timeline) {
  const title = "Interests over time";
  if (!timeline?.series.length)
    return card({ title }, empty("No dated tags", "This chart needs tagged posts with a time."));
  const { period, starts, series } = timeline;
  const labels = starts.map((start) => label(start, period));
  const peak = ({ tag, posts }) => `${tag} peaks in ${labels[posts.indexOf(Math.max(...posts))]}`;
  const configure = (colour) => ({
    type: "bar",
    data: {
      labels,
      datasets: series.map(({ tag, posts }, at) => ({
        label: shortened(tag),
        data: posts,
        backgroundColor: colour(`series-${at}`),
        maxBarThickness: 36,
      })),
    },
    options: {
      interaction: { mode: "index", intersect: false },
      plugins: { legend: { position: "bottom" }, tooltip: { filter: ({ raw }) => raw > 0 } },
      scales: {
        x: { stacked: true, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 24 } },
        y: { stacked: true, border: { display: false }, ticks: { precision: 0, maxTicksLimit: 6 } },
      },
    },
  });
  const text = `Uses of their main tags, by ${period}.`;
  return card({ title, text }, chart(series.map(peak).join("; "), configure));
}
