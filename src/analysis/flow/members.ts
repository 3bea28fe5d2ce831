/** What a join adds to the data map, by the outcomes of its members. */
import type { Edge, JoinStep, Mention } from "../../manifest/workflow.js";
import { eitherMap } from "../../schema/merge.js";
import type { Entry, MapSchema } from "../../schema/schema.js";
import { allOptional, FORGET_ALL, write, type Effect, type Write } from "./effects.js";

export interface Member extends Mention {
  readonly optional: boolean;
  readonly outcomes: readonly MemberOutcome[];
}

export interface MemberOutcome {
  readonly label?: string;
  /** Absent where they are not known. */
  readonly keys?: MapSchema;
  /** The join's edge that names it. */
  readonly edge?: Edge;
}

interface Ways {
  /** By the edges that name an outcome. Of several such outcomes, the first member's counts. */
  readonly early: { label?: string; edge: Edge; adds: Effect[] }[];
  /** What the join adds otherwise. Absent where some member always takes an edge of its own. */
  readonly rest?: Effect[];
}

export function waysOf(join: JoinStep, members: readonly Member[]): Ways {
  const early: Ways["early"] = [];
  const passed: Member[] = [];
  for (const [at, member] of members.entries()) {
    for (const outcome of member.outcomes) {
      const { edge } = outcome;
      if (!edge) continue;
      const later = join.strategy === "parallel" ? members.slice(at + 1) : [];
      const adds = addedBy(join, [...passed, endingIn(member, outcome), ...later]);
      early.push({ label: edge.label?.name, edge, adds });
    }
    const outcomes = member.outcomes.filter(({ edge }) => !edge);
    if (outcomes.length === 0 && !member.optional) return { early };
    passed.push({ ...member, outcomes });
  }
  return { early, rest: addedBy(join, passed) };
}

export function endingIn(member: Member, outcome: MemberOutcome): Member {
  return { ...member, optional: false, outcomes: [outcome] };
}

export function addedBy(join: JoinStep, members: readonly Member[]): Effect[] {
  const known = members.flatMap((member) => writeOf(member) ?? []);
  if (known.length < members.length) return [FORGET_ALL];
  if (join.isGroup && join.mergeFunction === undefined) return known;
  // A key that several members write is a conflict, or goes through a function with no schema.
  return [...known, { kind: "forget", keys: [...contestedKeys(known).keys()] }];
}

/** What a member adds whatever its outcome, where that is known. */
export function writeOf({ name, optional, outcomes }: Member): Write | undefined {
  const known = outcomes.flatMap(({ keys }) => keys ?? []);
  if (known.length < outcomes.length) return undefined;
  const keys = eitherMap(known);
  return write(optional ? allOptional(keys) : keys, name);
}

/** For each key that several of these write, those that do. */
export function contestedKeys(
  writes: readonly Write[],
): Map<string, { by: string; entry: Entry }[]> {
  const writers = new Map<string, { by: string; entry: Entry }[]>();
  for (const { keys, by = "" } of writes) {
    for (const entry of keys.entries) {
      const others = writers.get(entry.key);
      if (others) others.push({ by, entry });
      else writers.set(entry.key, [{ by, entry }]);
    }
  }
  return new Map([...writers].filter(([, all]) => all.length > 1));
}
