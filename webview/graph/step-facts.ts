// The sections of the details pane that tell of one step of a run.
import { dataBefore, type Run, type Visit } from "../../src/graph/visits.js";
import { describeSpending } from "../../src/journal/usage.js";
import { element } from "../dom.js";
import { alarmRow, muted, section } from "./facts.js";

export interface NumberedVisit {
  readonly visit: Visit;
  readonly number: number;
  readonly isBlamed: boolean;
}

const LONGEST = { inline: 40, line: 200, value: 20_000 };

export function visitSections({ visit, number, isBlamed }: NumberedVisit, run: Run): HTMLElement[] {
  const { status, label, next, ms, changes, error, usage, path } = visit.step;
  const way = [label, next && `→ ${next}`].filter(Boolean).join(" ");
  const item = path?.findLast((name) => /^\d+$/.test(name));
  const summary = [
    item && `item ${item}`,
    `${status} in ${ms.toFixed(1)} ms`,
    way,
    describeSpending(usage),
  ]
    .filter(Boolean)
    .join(" · ");
  const fault = error?.message ?? (isBlamed ? run.blame?.message : undefined);
  const before = dataBefore(visit);
  const set = Object.entries(changes).map(([key, value]) => {
    // What an item gives goes into its result, and replaces nothing.
    const old = before.has(key) && !visit.isItem ? [valueRow("was", before.get(key), "was")] : [];
    return element("div", {}, valueRow(key, value), ...old);
  });
  const rowsOf = (entries: Iterable<[string, unknown]>): HTMLElement[] =>
    [...entries].map(([key, value]) => valueRow(key, value));
  return [
    ...section(`Step ${number}`, [
      element("div", {}, summary),
      ...(fault === undefined ? [] : [alarmRow("error", fault)]),
      ...(run.leftOut ? [muted(`Left out for their size: ${run.leftOut.join("; ")}.`)] : []),
    ]),
    ...section("Resumed with", rowsOf(Object.entries(visit.resumedWith ?? {}))),
    ...section("Data that it set", set),
    ...section("Data that it had", rowsOf(before)),
  ];
}

/** A short value stands beside its key, and a long one opens. */
function valueRow(key: string, value: unknown, kind = ""): HTMLElement {
  const line = JSON.stringify(value ?? null);
  const words = [
    element(kind ? "span" : "code", {}, key),
    " ",
    element("code", { class: "muted" }, line.slice(0, LONGEST.line)),
  ];
  if (line.length <= LONGEST.inline) return element("div", { class: `entry ${kind}` }, ...words);
  const whole = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  const text = whole.length > LONGEST.value ? `${whole.slice(0, LONGEST.value)}…` : whole;
  const summary = element("summary", {}, ...words);
  return element("details", { class: kind }, summary, element("pre", {}, text));
}
