// The active model, and going back to an earlier one.

import { api } from "../../api.js";
import { h } from "../../ui/dom.js";
import { ago, count, moment, number } from "../../ui/format.js";
import { badge, facts, table } from "../../ui/parts.js";
import { acting, confirmed, empty, note, toast } from "../../ui/states.js";

const score = (value) => value?.toFixed(3) ?? "–";
const served = (quality) => (quality?.weights === "fitted" ? quality.fitted : quality?.built_in);
const age = (model) => h("time", { title: moment(model.created_at) }, ago(model.age_seconds));

function qualityTable({ tags, items }) {
  const cell =
    (weights, key) =>
    ([, quality]) =>
      h(quality.weights === weights ? "strong" : "span.muted", score(quality[key]));
  return table(
    [
      ["Tag suggestions", tags],
      ["Recommendations", items],
    ],
    {
      "Held-out quality.wraps": ([name, { measure }]) => [name, " ", h("small.muted", measure)],
      "Fitted.number": cell("fitted", "fitted"),
      "Built-in.number": cell("built-in", "built_in"),
      "Cases.number.wide-only": ([, { cases }]) => number(cases),
    },
  );
}

export function modelDetails(model) {
  if (!model) return empty("No model yet", "Answers come from live counts. Training adds rules and the learned blend.");
  const { data, rules, stereotypes, communities, alpha, quality, notes } = model.summary;
  return [
    h(
      "p.headline",
      h("strong", `Model ${model.id}`),
      h("span.muted", "trained ", age(model), ` on ${count(data.posts, "post")}`),
    ),
    qualityTable(quality),
    h("p.muted.small", "The weights in bold serve. Both are measured on posts that the fit did not see."),
    facts({
      "Canonical rules": number(rules.canonical),
      "Stereotype rules": number(rules.stereotype),
      "Individual rules": number(rules.individual),
      Stereotypes: number(stereotypes),
      Communities: number(communities),
      Alpha: String(alpha),
    }),
    notes.map((text) => note(text)),
  ];
}

export function modelTable(models, training, onChange) {
  if (!models.length) return empty("No models yet");
  const active = models.find((model) => model.active);
  const action = ({ id, available }) => {
    if (id === active?.id) return badge("Active", "good");
    if (!available) return h("span.muted", "Not kept");
    const verb = id < active?.id ? "Roll back" : "Activate";
    const onclick = acting(async () => {
      const cancels = training ? " The training that is under way is cancelled." : "";
      const text = `Only learned values change. No post comes back or goes away.${cancels}`;
      if (!(await confirmed(`Serve model ${id}?`, text, verb))) return;
      await api.post("admin/models/rollback", { to: id });
      await onChange();
      toast(`Model ${id} now serves.`);
    });
    return h("button.small", { onclick, "aria-label": `${verb}: model ${id}` }, verb);
  };
  return table(models.slice(0, 8), {
    Model: ({ id }) => id,
    Trained: age,
    "Tags.number.wide-only": ({ summary }) => score(served(summary.quality?.tags)),
    "Items.number.wide-only": ({ summary }) => score(served(summary.quality?.items)),
    "State.action": action,
  });
}
