/** The data that a step's dispatches may be shown. */
import { hasEach } from "../../manifest/each.js";
import { outputSchemasOf, routingOf } from "../../manifest/outcomes.js";
import { everyPartOf, partsOf } from "../../manifest/predicate.js";
import type { JoinStep, Step, Workflow } from "../../manifest/workflow.js";
import { unionOf } from "../../schema/parts.js";
import { ANY, EMPTY_MAP, type Entry, type MapSchema } from "../../schema/schema.js";
import { isSignal, write, type Effect } from "../flow/effects.js";
import { outputOf, type Flow } from "../flow/flow.js";
import type { Place } from "../flow/graph.js";
import { addedBy, endingIn, type Member } from "../flow/members.js";
import { itemGivenTo, membersOf, successesOf } from "../flow/passages.js";
import { ABSENT } from "../flow/possibilities.js";
import { keysTestedBy } from "../flow/tested-keys.js";
import { combinations } from "./witness.js";

const MOST_COMBINATIONS = 64;

/** What a step's input transform writes, before anything else of the step happens. */
export function givenTo({ name, transforms }: Step): Effect[] {
  return transforms?.input ? [write(transforms.input.output, name)] : [];
}

/** What the step may have added when its dispatches are tried: one list of effects for each way. */
export function resultsOf(step: Step, { steps }: Workflow): (readonly Effect[])[] {
  const around = { steps, outputOf };
  const after = (...keys: (MapSchema | undefined)[]): Effect[] => [
    ...givenTo(step),
    ...(hasEach(step) ? [itemGivenTo(step)] : []),
    ...keys.flatMap((it) => (it ? write(it, step.name) : [])),
  ];
  if (step.kind === "cell") {
    const schemas = outputSchemasOf(step.cell);
    // An outcome that has no schema of its own adds nothing.
    const { output } = step.cell;
    const addsNothing =
      output.kind !== "single" &&
      routingOf(step).outcomes.some(({ label = "" }) => !output.schemas.has(label));
    return [...schemas, ...(addsNothing ? [EMPTY_MAP] : [])].map((it) =>
      after(it, step.cell.resume),
    );
  }
  if (step.kind === "workflow" && step.workflow.outcomes)
    return [...step.workflow.outcomes.values()].map((it) => after(it));
  if (step.kind !== "join")
    return successesOf(step, around)
      .slice(0, 1)
      .map(({ produced }) => produced);
  const members = membersOf(step, around).map(withoutRouted);
  const ways = members.map((member) => (isTested(member, step) ? waysToEnd(member) : [member]));
  const isFew = ways.reduce((count, { length }) => count * length, 1) <= MOST_COMBINATIONS;
  return (isFew ? combinations(ways, MOST_COMBINATIONS) : [members]).map((it) =>
    resultOfJoin(step, it),
  );
}

export function resultOfJoin(join: JoinStep, members: readonly Member[]): Effect[] {
  return [...givenTo(join), ...addedBy(join, members)];
}

export function withoutRouted(member: Member): Member {
  return { ...member, outcomes: member.outcomes.filter(({ edge }) => !edge) };
}

export function waysToEnd(member: Member): Member[] {
  const failed = member.optional ? [{ ...member, outcomes: [] }] : [];
  return [...member.outcomes.map((outcome) => endingIn(member, outcome)), ...failed];
}

function isTested({ outcomes }: Member, step: Step): boolean {
  const tested = testedKeysOf(step);
  return outcomes.some(({ keys }) => keys?.entries.some(({ key }) => tested.includes(key)));
}

function testedKeysOf({ dispatches }: Step): string[] {
  return [
    ...new Set(
      dispatches.flatMap(({ predicate }) => keysTestedBy(predicate).map(({ key }) => key)),
    ),
  ];
}

/** The keys that the step's dispatches read, after these effects. Undefined where that is not known. */
export function dataFor(
  step: Step,
  effects: readonly Effect[],
  place: Place,
  flow: Flow,
): MapSchema | undefined {
  const state = flow.stateAt(place, effects);
  if (!state) return undefined;
  const entries: Entry[] = [];
  for (const key of new Set([...testedKeysOf(step), ...(readsWholeMap(step) ? flow.keys() : [])])) {
    if (isSignal(key)) {
      entries.push(signalOf(key, step));
      continue;
    }
    const fact = flow.factIn(state, key);
    if (fact.length === 0) return undefined;
    const schemas = fact.flatMap(({ schema }) => schema ?? []);
    if (schemas.length > 0)
      entries.push({ key, optional: fact.includes(ABSENT), schema: unionOf(schemas) });
  }
  return { ...EMPTY_MAP, entries };
}

/** Whether it counts the data's keys, or works out which to look up. */
function readsWholeMap({ dispatches }: Step): boolean {
  return dispatches.some(({ predicate }) =>
    everyPartOf(predicate.body).some((part) => {
      const [first, key, ...others] = partsOf(part);
      const namesKey =
        part.kind === "get" ||
        (part.kind === "call" && part.operator === "contains?" && key?.kind === "literal");
      return [...(namesKey ? [] : [first]), key, ...others].some((it) => it?.kind === "data");
    }),
  );
}

/** A cell that keeps its contract names one of its own outcomes as its transition. */
function signalOf(key: string, { dispatches, edges, kind, each }: Step): Entry {
  if (key !== "mycelium/transition" || kind !== "cell") return { key, optional: true, schema: ANY };
  const labels = new Set(
    [...dispatches, ...(each ? [] : edges)].flatMap(({ label }) => label?.name ?? []),
  );
  const values = [...labels].map((value) => ({ kind: "keyword", value }) as const);
  return { key, optional: false, schema: { kind: "enum", values } };
}
