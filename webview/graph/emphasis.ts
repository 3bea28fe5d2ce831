import type { Arrangement, Ends } from "../../src/graph/arrangement.js";
import { waysOfKey, type Use } from "../../src/graph/key-flow.js";
import { instancesOf, usesOfKey, type Placed } from "../../src/graph/marks.js";
import type { Part } from "../../src/graph/part.js";
import type { Visit } from "../../src/graph/visits.js";
import { grouped } from "../../src/syntax/grouped.js";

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
  /** Where one cell is to blame, a step that failed by its doing gets only a warning. */
  readonly tone?: "blamed" | "alarm" | "warning";
}

export function lineId({ from, to }: Partial<Ends>): string {
  return JSON.stringify([from, to]);
}

const ROLES = ["input", "reads", "adds", "tests", "output"] as const;

function roleOf({ role, step }: Use): (typeof ROLES)[number] {
  if (step === undefined) return role === "gives" ? "input" : "output";
  return role === "gives" ? "adds" : role;
}

/** Every use of the key, in every workflow. A folded group answers for those that it hides. */
export function keyEmphasis(key: string, shown: Arrangement): Emphasis {
  const { parts } = shown;
  const inSight = instancesOf(shown.shown);
  const marks = usesOfKey(key, inSight).flatMap((use) =>
    use.nodes.map((node) => ({ id: shown.standIn(use.prefix + node), role: roleOf(use) })),
  );
  for (const part of shown.shown.filter((it) => shown.isFolded(it))) {
    const hidden = instancesOf(parts.within([part])).filter((it) => it !== part.instance);
    const uses = usesOfKey(key, hidden).filter(({ step }) => step !== undefined);
    marks.push(...uses.map((use) => ({ id: part.id, role: roleOf(use) })));
  }
  const tags = [...grouped(marks, ({ id }) => id)].map(([id, all]): [string, Tag] => {
    const text = ROLES.filter((role) => all.some((it) => it.role === role)).join(", ");
    return [id, { text, spoken: `${text} the key` }];
  });
  const ways = inSight.flatMap(({ sheet: { traffic }, prefix }) =>
    (traffic ? waysOfKey(key, traffic) : []).map((way) => ({ ...way, prefix })),
  );
  return { nodes: new Map(tags), lines: new Set(endsOf(ways, shown).map(lineId)) };
}

/** `suspects` are the ids of the cells that made a scenario's wrong result. */
export function runEmphasis(
  visits: readonly Visit[],
  { blamed, suspects = [] }: { blamed?: Visit; suspects?: readonly string[] },
  shown: Arrangement,
): Emphasis {
  const ways = visits.flatMap(({ prefix, step: { cell, next } }) => {
    return next === undefined ? [] : { from: cell, to: next, prefix };
  });
  const isSuspect = ({ id }: Visit): boolean =>
    !blamed && suspects.includes(shown.parts.find(id)?.node?.cell ?? "");
  const verdictOn = (all: readonly Visit[], status: string): [string?, Tag["tone"]?] => {
    if (blamed && all.includes(blamed)) return ["to blame", "blamed"];
    if (status === "failed") return [status, blamed ? "warning" : "alarm"];
    if (all.some(isSuspect)) return ["suspect", "warning"];
    return status === "completed" ? [] : [status];
  };
  const nodes = new Map<string, Tag | undefined>();
  for (const { prefix, to } of ways) nodes.set(shown.standIn(prefix + to), undefined);
  const numbered = visits.map((visit, index) => ({ visit, number: index + 1 }));
  for (const [id, group] of grouped(numbered, ({ visit }) => shown.standIn(visit.id))) {
    const all = group.map(({ visit }) => visit);
    const own = all.filter((visit) => visit.id === id && !visit.isItem);
    const { status } = (own.at(-1) ?? all.at(-1) ?? group[0].visit).step;
    const [note, tone] = verdictOn(all, status);
    const turns = own.length > 1 ? ` ×${own.length}` : "";
    const text = `${group[0].number}${turns}${note === undefined ? "" : ` · ${note}`}`;
    nodes.set(id, { text, spoken: `step ${text}`, tone });
  }
  return { nodes, lines: new Set(endsOf(ways, shown).map(lineId)) };
}

export function matchEmphasis(matches: readonly Part[], shown: Arrangement): Emphasis {
  const nodes = new Map(matches.map(({ id }) => [shown.standIn(id), undefined]));
  return { nodes, lines: new Set() };
}

/** The lines that stand for these ways. */
export function endsOf(ways: readonly Placed<Ends>[], shown: Arrangement): Ends[] {
  return ways.flatMap((way) => shown.endsOf(way, way.prefix) ?? []);
}
