import type { Arrangement, Ends } from "../../src/graph/arrangement.js";
import type { KeyFlow } from "../../src/graph/key-flow.js";
import { grouped } from "../../src/graph/links.js";
import type { Part } from "../../src/graph/part.js";
import type { Visit } from "../../src/graph/visits.js";
import { START } from "../../src/manifest/workflow.js";
import type { PlacedFinding } from "./cell-states.js";

/** What stands out of the drawing, while the rest recedes. */
export interface Emphasis {
  readonly nodes: ReadonlyMap<string, Tag | undefined>;
  /** By `lineId`. */
  readonly lines: ReadonlySet<string>;
}

/** A word on a node's corner. */
export interface Tag {
  readonly text: string;
  readonly spoken: string;
  readonly isAlarm?: boolean;
}

export function lineId({ from, to }: Partial<Ends>): string {
  return JSON.stringify([from, to]);
}

export function pathOf({ path = [], prefix }: PlacedFinding, shown: Arrangement): Set<string> {
  const ways = path.slice(1).map((to, index) => ({ from: path[index] ?? to, to, prefix }));
  return linesOf(ways, shown);
}

export function keyEmphasis(flow: KeyFlow, prefix: string, shown: Arrangement): Emphasis {
  const idOf = (name: string): string => shown.standIn(prefix + name);
  const roles = [
    ...(flow.isInput ? [{ id: idOf(START), role: "input" }] : []),
    ...flow.readers.map((name) => ({ id: idOf(name), role: "reads" })),
    ...flow.producers.map((name) => ({ id: idOf(name), role: "adds" })),
  ];
  const tags = [...grouped(roles, ({ id }) => id)].map(([id, all]): [string, Tag] => {
    const text = [...new Set(all.map(({ role }) => role))].join(", ");
    return [id, { text, spoken: `${text} the key` }];
  });
  const ways = flow.ways.map((way) => ({ ...way, prefix }));
  return { nodes: new Map(tags), lines: linesOf(ways, shown) };
}

export function runEmphasis(visits: readonly Visit[], shown: Arrangement): Emphasis {
  const ways = visits.flatMap(({ prefix, step: { cell, next } }) => {
    return next === undefined ? [] : { from: cell, to: next, prefix };
  });
  const nodes = new Map<string, Tag | undefined>();
  for (const { prefix, to } of ways) nodes.set(shown.standIn(prefix + to), undefined);
  const numbered = visits.map((visit, index) => ({ ...visit, number: index + 1 }));
  for (const [id, all] of grouped(numbered, (visit) => shown.standIn(visit.id))) {
    const own = all.filter((visit) => visit.id === id && !visit.isItem);
    const { status } = (own.at(-1) ?? all.at(-1) ?? all[0]).step;
    const notes = [own.length > 1 && `×${own.length}`, status !== "completed" && status];
    const text = [all[0].number, ...notes].filter(Boolean).join(" ");
    nodes.set(id, { text, spoken: `step ${text}`, isAlarm: status === "failed" });
  }
  return { nodes, lines: linesOf(ways, shown) };
}

export function matchEmphasis(matches: readonly Part[], shown: Arrangement): Emphasis {
  const nodes = new Map(matches.map(({ id }) => [shown.standIn(id), undefined]));
  return { nodes, lines: new Set() };
}

function linesOf(ways: readonly (Ends & { prefix: string })[], shown: Arrangement): Set<string> {
  return new Set(ways.flatMap((way) => shown.endsOf(way, way.prefix) ?? []).map(lineId));
}
