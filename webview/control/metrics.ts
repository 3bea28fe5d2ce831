import type { Metrics } from "../../src/journal/metrics-shape.js";
import {
  agentGridOf,
  cycleSummaryOf,
  phaseGridOf,
  type Grid,
} from "../../src/journal/metrics-words.js";
import { element } from "../dom.js";
import { slot, type Content, type Part } from "./parts.js";

/** How all the work has gone, in the words of `mycelium metrics`. It hides while there is none. */
export function metricsPart(): Part<Metrics> {
  return slot(element("section", { "data-section": "Metrics" }), (metrics: Metrics) => {
    if (metrics.agents.length === 0) return [];
    const summary = cycleSummaryOf(metrics);
    const tables = [phaseGridOf(metrics), agentGridOf(metrics)].map(tableOf);
    return [
      element("header", {}, element("h3", {}, "Metrics")),
      summary && element("p", { class: "aside" }, summary),
      element("div", { class: "metrics" }, ...tables),
    ] satisfies Content[];
  });
}

function tableOf([headings = [], ...rows]: Grid): HTMLElement {
  const head = element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)));
  const body = rows.map(([name = "", ...figures]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      ...figures.map((text) => element("td", {}, text)),
    ),
  );
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
}
