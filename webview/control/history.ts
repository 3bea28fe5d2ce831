import type { JobView, RunView } from "../../src/extension/control/messages.js";
import { element } from "../dom.js";
import { clock, costOf } from "./figures.js";
import { icon } from "./icons.js";
import { jobPart, STATES } from "./job.js";
import { type Content, keyedList, type Part, slot } from "./parts.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A past run. Its rows are drawn once it is unfolded. */
export function runPart(root: string, first: RunView): Part<RunView> {
  const summary = slot(element("summary", { class: "head" }), summaryOf);
  const jobs = keyedList<JobView>(
    element("ul"),
    (job) => jobPart(root, job),
    ({ id }) => id,
  );
  const details = element("details", {}, summary.element, jobs.element);
  let run = first;
  function show(latest: RunView): void {
    run = latest;
    summary.show(run.jobs);
    if (details.open) jobs.show(run.jobs);
  }
  details.addEventListener("toggle", () => show(run));
  return { element: element("li", { class: "run" }, details), show };
}

function summaryOf(jobs: JobView[]): Content[] {
  const startedAt = Math.min(...jobs.map((job) => job.startedAt));
  const endedAt = Math.max(...jobs.map((job) => job.endedAt ?? job.startedAt));
  const states = jobs.map(({ state }) => state);
  const tally = [...new Set(states)].map(
    (state) => `${states.filter((other) => other === state).length} ${STATES[state].words}`,
  );
  const workflows = [...new Set(jobs.map(({ workflow }) => workflow))].join(", ");
  const cost = costOf(jobs);
  const title = [
    icon("chevron"),
    element("span", { class: "name" }, workflows),
    element("span", { class: "aside" }, tally.join(", ")),
  ];
  const facts = [element("span", {}, WHEN.format(startedAt)), clock(startedAt, endedAt)];
  if (cost) facts.push(element("span", { title: "Cost" }, cost));
  return [
    element("span", { class: "title" }, ...title),
    element("span", { class: "facts" }, ...facts),
  ];
}
