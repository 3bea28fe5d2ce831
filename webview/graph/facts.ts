// The sections of the details pane.
import type { ShownEdge } from "../../src/graph/arrangement.js";
import { grouped } from "../../src/graph/links.js";
import type { Contract, TypedKey } from "../../src/graph/view-model.js";
import { dataAfter, type Run, type Visit } from "../../src/graph/visits.js";
import { describeSpending } from "../../src/journal/usage.js";
import { iconButton } from "../controls.js";
import { element, plainButton } from "../dom.js";
import { countFindings, isFault, type PlacedFinding, type Progress } from "./cell-states.js";
import { send } from "./host.js";
import { icon, severityIcon } from "./icon.js";
import type { Intents } from "./intents.js";

/** Of any one list. The search reaches the rest. */
const MOST_ROWS = 50;
const LONGEST = { inline: 40, value: 20_000 };

export function section(heading: string, rows: readonly HTMLElement[]): HTMLElement[] {
  if (rows.length === 0) return [];
  const rest = rows.length - MOST_ROWS;
  const more = rest > 0 ? [muted(`and ${rest} more`)] : [];
  return [element("div", {}, element("h3", {}, heading), ...rows.slice(0, MOST_ROWS), ...more)];
}

function muted(text: string): HTMLElement {
  return element("div", { class: "muted" }, text);
}

export function progressRow({ state, reason }: Progress): HTMLElement {
  const text = element("span", {}, reason ? `${state}: ${reason}` : state);
  return element("p", { class: "row", "data-state": state }, icon(state), text);
}

export function findingRows(findings: readonly PlacedFinding[], intents: Intents): HTMLElement[] {
  return findings.slice(0, MOST_ROWS).map((finding) => {
    const { severity, message, cell = "", file, range, prefix } = finding;
    const row = plainButton(
      { class: "row finding", "data-severity": severity, title: `Show this ${severity}` },
      () => {
        intents.goTo(prefix + cell);
        send({ type: "reveal", node: cell, location: { file, range }, keepFocus: false });
      },
      severityIcon(severity),
      element("span", {}, ...withNamesApart(message)),
    );
    row.onfocus = row.onpointerenter = () => intents.showPath(finding);
    return row;
  });
}

/** A keyword or a quoted name that is short enough to be kept on one line. */
const NAME = /((?<=^|[\s([]):[\w/?!*-]{1,28}(?![\w/?!*-])|"[\w/?!*-]{1,28}")/;

function withNamesApart(message: string): (Node | string)[] {
  return message
    .split(NAME)
    .map((text, at) => (at % 2 === 0 ? text : element("code", { class: "name" }, text)));
}

/** For the map: a row for each workflow with faults. Many of them share one, by way of a fragment. */
export function tallyRows(findings: readonly PlacedFinding[], intents: Intents): HTMLElement[] {
  return [...grouped(findings.filter(isFault), ({ cell }) => cell ?? "")].map(([id, faults]) => {
    const [{ severity }] = faults;
    return plainButton(
      { class: "row finding", "data-severity": severity, title: `Show the findings of ${id}` },
      () => intents.goTo(id),
      severityIcon(severity),
      element("span", {}, `${id} `, element("span", { class: "muted" }, countFindings(faults))),
    );
  });
}

export function contractSections(
  { node, reads, requires, outcomes, prompt }: Contract,
  pick: (key: string) => void,
): HTMLElement[] {
  const rowsOf = (keys: readonly TypedKey[]): HTMLElement[] =>
    keys.length > 0 ? keys.map((key) => keyRow(key, pick)) : [muted("nothing")];
  const adding = node === undefined ? "Output" : "Adds";
  return [
    ...section("Prompt", prompt === undefined ? [] : [element("pre", {}, prompt)]),
    ...section(node === undefined ? "Input" : "Reads", rowsOf(reads)),
    ...outcomes.flatMap(({ label, adds }) => {
      return section(label === undefined ? adding : `Adds on ${label}`, rowsOf(adds));
    }),
    ...section("Requires", requires.length > 0 ? [element("code", {}, requires.join(", "))] : []),
  ];
}

function keyRow({ key, type, optional }: TypedKey, pick: (key: string) => void): HTMLElement {
  const name = plainButton({ class: "key", title: `Show how ${key} flows` }, () => pick(key), key);
  const note = optional ? `${type}, optional` : type;
  return element("div", { class: "entry" }, name, " ", element("code", { class: "muted" }, note));
}

export function edgeRow(shown: ShownEdge, canInsert: boolean): HTMLElement {
  const { edge, instance, label: words } = shown;
  const { from, to, label } = edge;
  const text = `${words ?? "then"} → ${to}`;
  const insert = iconButton("add", `Insert a Cell on This Edge: ${text}`, () => {
    send({ type: "insert", file: instance.sheet.picture.location.file, from, to, label });
  });
  return element(
    "div",
    { class: "edge" },
    element("span", {}, text),
    ...(canInsert && !leavesTrigger(shown) ? [insert] : []),
  );
}

/** A run begins at the start, so no cell can stand on such an edge. */
export function leavesTrigger({ edge, instance }: ShownEdge): boolean {
  return instance.sheet.picture.nodes.some(
    ({ name, kind }) => name === edge.from && kind === "trigger",
  );
}

export function visitSections(visit: Visit, number: number, run: Run): HTMLElement[] {
  const { status, label, next, ms, changes, error, usage } = visit.step;
  const way = [label, next && `→ ${next}`].filter(Boolean).join(" ");
  const item = visit.step.path?.findLast((name) => /^\d+$/.test(name));
  const summary = [
    item && `item ${item}`,
    `${status} in ${ms.toFixed(1)} ms`,
    way,
    describeSpending(usage),
  ]
    .filter(Boolean)
    .join(" · ");
  const kept = [...dataAfter(visit, run)].filter(([key]) => !Object.hasOwn(changes, key));
  const failure = element("div", { class: "row", "data-severity": "error" }, icon("failing"));
  failure.append(element("span", {}, error?.message ?? ""));
  return [
    ...section(`Step ${number}`, [element("div", {}, summary), ...(error ? [failure] : [])]),
    ...section("Data that it set", Object.entries(changes).map(valueRow)),
    ...section("Data from before", kept.map(valueRow)),
  ];
}

/** A short value stands beside its key, and a long one opens. */
function valueRow([key, value]: [string, unknown]): HTMLElement {
  const line = JSON.stringify(value ?? null);
  const words = [
    element("code", {}, key),
    " ",
    element("code", { class: "muted" }, line.slice(0, 200)),
  ];
  if (line.length <= LONGEST.inline) return element("div", { class: "entry" }, ...words);
  const whole = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  const text = whole.length > LONGEST.value ? `${whole.slice(0, LONGEST.value)}…` : whole;
  return element("details", {}, element("summary", {}, ...words), element("pre", {}, text));
}
