// The sections of the details pane.
import type { ShownEdge } from "../../src/graph/arrangement.js";
import { grouped } from "../../src/syntax/grouped.js";
import { iconButton } from "../controls.js";
import { element, plainButton } from "../dom.js";
import { countFindings, isFault, type PlacedFinding, type Progress } from "./cell-states.js";
import { send } from "./host.js";
import { icon, severityIcon } from "./icon.js";
import type { Intents } from "./intents.js";
import { lookOf } from "./situations.js";

/** Of any one list. The search reaches the rest. */
const MOST_ROWS = 50;

export function section(heading: string, rows: readonly HTMLElement[]): HTMLElement[] {
  if (rows.length === 0) return [];
  const rest = rows.length - MOST_ROWS;
  const more = rest > 0 ? [muted(`and ${rest} more`)] : [];
  return [element("div", {}, element("h3", {}, heading), ...rows.slice(0, MOST_ROWS), ...more)];
}

export function muted(text: string): HTMLElement {
  return element("div", { class: "muted" }, text);
}

export function progressRows(progress: Progress): HTMLElement[] {
  const { state, reason = "", vouching, warnings = [] } = progress;
  const { glyph } = lookOf(progress);
  const text = element("span", {}, reason ? `${state}: ${reason}` : state);
  return [
    element("p", { class: "row", "data-state": glyph }, icon(glyph), text),
    ...paragraph(vouching),
    ...warnings.map((warning) => alarmRow("warning", warning)),
  ];
}

export function alarmRow(severity: "error" | "warning", message: string): HTMLElement {
  const attributes = { class: "row", "data-severity": severity };
  return element("div", attributes, severityIcon(severity), element("span", {}, message));
}

export function paragraph(text: string | undefined): HTMLElement[] {
  return text ? [element("p", { class: "doc" }, text)] : [];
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

export function edgeRow(shown: ShownEdge, canInsert: boolean): HTMLElement {
  const { edge, instance, label: words } = shown;
  const { from, to, label } = edge;
  const text = `${words ?? "then"} → ${to}`;
  const contract = instance.sheet.contracts?.find(({ node }) => node === from);
  const condition = contract?.conditions?.find((it) => it.label === label)?.text;
  const when = condition === undefined ? [] : [" ", element("code", { class: "muted" }, condition)];
  const insert = iconButton("add", `Insert a Cell on This Edge: ${text}`, () => {
    send({ type: "insert", file: instance.sheet.picture.location.file, from, to, label });
  });
  return element(
    "div",
    { class: "edge" },
    element("span", {}, text, ...when),
    ...(canInsert && !leavesTrigger(shown) ? [insert] : []),
  );
}

/** A run begins at the start, so no cell can stand on such an edge. */
export function leavesTrigger({ edge, instance }: ShownEdge): boolean {
  return instance.sheet.picture.nodes.some(
    ({ name, kind }) => name === edge.from && kind === "trigger",
  );
}
