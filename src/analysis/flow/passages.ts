import {
  hasEach,
  inputOfStep,
  itemInputOf,
  outputOfEach,
  type EachStep,
} from "../../manifest/each.js";
import {
  DEFAULT_LABEL,
  edgeForOutcome,
  edgeLabelled,
  FAILURE_LABEL,
  hasFailureLabel,
  isTimeoutLabel,
  outputSchemasOf,
  routingOf,
  SUCCESS_LABELS,
} from "../../manifest/outcomes.js";
import type { Predicate } from "../../manifest/predicate.js";
import type {
  Edge,
  JoinStep,
  Mention,
  Step,
  Transform,
  Workflow,
  WorkflowStep,
} from "../../manifest/workflow.js";
import { eitherMap } from "../../schema/merge.js";
import { entryOf, unionOf } from "../../schema/parts.js";
import { restsIn } from "../../schema/rest.js";
import { EMPTY_MAP, type Entry, type MapSchema } from "../../schema/schema.js";
import { conditionOf, keysIn } from "./conditions.js";
import { allOptional, FORGET_ALL, write, type Effect } from "./effects.js";
import { waysOf, type Member } from "./members.js";

/** Someone who is given the data map, and has a schema for it. */
export interface Reader extends Mention {
  readonly keys: MapSchema;
  readonly role: "step" | "transform" | "dispatch" | "output";
  /** What happens to the map between its place and this reader. */
  readonly after: readonly Effect[];
  /** True for a cell whose output carries the rest of something that it reads. */
  readonly handsOn?: boolean;
}

/** All that one step does with the data map. */
export interface Passages {
  readonly readers: Reader[];
  readonly successes: readonly Success[];
  readonly ways: { target: Mention; label?: string; effects: readonly Effect[] }[];
}

export interface StepContext {
  readonly steps: ReadonlyMap<string, Step>;
  readonly outputOf: (child: Workflow) => MapSchema | undefined;
}

/** One way in which a step can end well. */
export interface Success {
  readonly label?: string;
  readonly edge?: Edge;
  readonly predicate?: Predicate;
  /** What the map has been through when the dispatches see it. */
  readonly produced: readonly Effect[];
  readonly effects: readonly Effect[];
}

/** An outcome knows that the dispatches before it failed, up to this many: the cost is their square. */
const MOST_REMEMBERED = 200;
const NONE: readonly Effect[] = [];

export function passagesOf(step: Step, around: StepContext): Passages {
  const readers: Reader[] = [];
  const ways: Passages["ways"] = [];
  const successes = successesOf(step, around, readers);
  for (const { edge, label, effects } of successes)
    if (edge) ways.push({ target: edge.target, label, effects });
  // A failure carries the map as it was before the step.
  const unchanged = step.kind === "unresolved" ? [FORGET_ALL] : NONE;
  for (const edge of step.edges) {
    if (isFailureEdge(step, edge))
      ways.push({ target: edge.target, label: edge.label?.name, effects: unchanged });
    else if (!isTaken(edge, successes)) ways.push({ target: edge.target, effects: [FORGET_ALL] });
  }
  for (const target of handlersOf(step, around))
    ways.push({ target, label: "on-error", effects: unchanged });
  return { readers, successes, ways };
}

export function isTaken(edge: Edge, successes: readonly Success[]): boolean {
  return successes.some((success) => success.edge === edge);
}

export function isFailureEdge(step: Step, { label }: Edge): boolean {
  if (label?.name === FAILURE_LABEL) return hasFailureLabel(step);
  return isTimeoutLabel(step, label?.name);
}

function handlersOf(step: Step, { steps }: StepContext): Mention[] {
  const own = step.onError ? [step.onError] : [];
  if (step.kind !== "join" || step.edges.some(({ label }) => label?.name === FAILURE_LABEL))
    return own;
  const needed = step.members.filter(({ optional }) => !optional);
  return [...own, ...needed.flatMap(({ name }) => steps.get(name)?.onError ?? [])];
}

/** Adds to `readers` everyone who reads on the way. */
export function successesOf(
  step: Step,
  around: StepContext,
  readers: Reader[] = [],
  before: readonly Effect[] = NONE,
): Success[] {
  const { name, span, transforms } = step;
  const transformed = (
    effects: readonly Effect[],
    transform: Transform | undefined,
  ): readonly Effect[] => {
    if (!transform) return effects;
    readers.push({ name, span, keys: transform.input, role: "transform", after: effects });
    return [...effects, write(transform.output, name)];
  };
  const given = transformed(before, transforms?.input);
  const keys = (step.kind === "cell" || step.kind === "workflow") && inputOfStep(step);
  const handsOn =
    step.kind === "cell" && outputSchemasOf(step.cell).some((it) => restsIn(it).length > 0);
  if (keys) readers.push({ name, span, keys, role: "step", after: given, handsOn });

  let failed = NONE;
  const outcomes = outcomesOf(step, around, readers, given);
  return outcomes.map(({ label, edge, predicate, adds, seen = adds }, at) => {
    const produced = inTurn(given, seen);
    const narrowed = inTurn(inTurn(given, adds), inTurn(failed, narrowing(predicate, true)));
    const isRemembered = at < outcomes.length - 1 && at < MOST_REMEMBERED;
    if (isRemembered) failed = inTurn(failed, narrowing(predicate, false));
    const ofEdge = label === undefined ? undefined : transforms?.byLabel.get(label);
    const effects = transformed(transformed(narrowed, transforms?.output), ofEdge);
    return { label, edge, predicate, produced, effects };
  });
}

function inTurn(first: readonly Effect[], then: readonly Effect[]): readonly Effect[] {
  if (first.length === 0) return then;
  return then.length === 0 ? first : first.concat(then);
}

interface Outcome extends Pick<Success, "label" | "edge" | "predicate"> {
  readonly adds: readonly Effect[];
  /** What the dispatches see in place of that. */
  readonly seen?: readonly Effect[];
}

function outcomesOf(
  step: Step,
  around: StepContext,
  readers: Reader[],
  given: readonly Effect[],
): Outcome[] {
  if (hasEach(step)) return [outcomeOfEach(step, around, readers, given)];
  switch (step.kind) {
    case "cell": {
      const resumed = step.cell.resume ? [write(step.cell.resume, step.name)] : NONE;
      return routingOf(step).outcomes.map(({ label, edge, predicate, schema, owesOutput }) => {
        const adds = inTurn([write(owesOutput ? schema : allOptional(schema), step.name)], resumed);
        return { label, edge, predicate, adds };
      });
    }
    case "workflow": {
      const { outcomes } = step.workflow;
      if (outcomes && step.dispatches.length === 0) {
        return [...outcomes].map(([label, keys]) => {
          const edge = edgeLabelled(step, label) ?? edgeOnFrom(step, SUCCESS_LABELS.workflow);
          return { label, edge, adds: [write(keys, step.name)] };
        });
      }
      const output = around.outputOf(step.workflow);
      return routed(step, [output ? write(output, step.name) : FORGET_ALL]);
    }
    case "join": {
      const { early, rest } = waysOf(step, membersOf(step, around, readers, given));
      return [...early, ...(rest ? routed(step, rest) : [])];
    }
    case "unresolved":
      return [{ adds: [FORGET_ALL] }];
  }
}

/** However its items end, it goes on in one way. Its dispatches read one item, and that item's output. */
function outcomeOfEach(
  step: EachStep,
  { outputOf }: StepContext,
  readers: Reader[],
  given: readonly Effect[],
): Outcome {
  const { name, span } = step;
  const label = SUCCESS_LABELS.each;
  const adds = [write(outputOfEach(step, outputOf), name)];
  const outcome = { label, edge: edgeOnFrom(step, label), adds };
  if (step.kind !== "cell" || step.dispatches.length === 0) return outcome;
  const outputs = [eitherMap(outputSchemasOf(step.cell)), step.cell.resume ?? EMPTY_MAP];
  const seen = [itemGivenTo(step), ...outputs.map((keys) => write(keys, name))];
  readers.push({ name, span, keys: EMPTY_MAP, role: "dispatch", after: inTurn(given, seen) });
  return { ...outcome, seen };
}

/** The item under its name, as the step declares it. */
export function itemGivenTo(step: EachStep): Effect {
  const item = entryOf(itemInputOf(step), step.each.as.name);
  return write({ ...EMPTY_MAP, entries: item ? [{ ...item, optional: false }] : [] }, step.name);
}

/** A join or a workflow goes on by its one good label, unless dispatches pick another. */
function routed(step: JoinStep | WorkflowStep, adds: readonly Effect[]): Outcome[] {
  const outcome = (label: string, predicate?: Predicate): Outcome => {
    return { label, predicate, adds, edge: edgeOnFrom(step, label) };
  };
  if (step.dispatches.length === 0) return [outcome(SUCCESS_LABELS[step.kind])];
  const outcomes = step.dispatches.map(({ label, predicate }) => outcome(label.name, predicate));
  return edgeLabelled(step, DEFAULT_LABEL) ? [...outcomes, outcome(DEFAULT_LABEL)] : outcomes;
}

function edgeOnFrom(step: Step, label: string): Edge | undefined {
  return (
    edgeLabelled(step, label) ?? edgeLabelled(step, DEFAULT_LABEL) ?? edgeLabelled(step, undefined)
  );
}

function narrowing(predicate: Predicate | undefined, holds: boolean): readonly Effect[] {
  if (!predicate) return NONE;
  const condition = conditionOf(predicate.body, holds);
  const keys = keysIn(condition);
  return keys.length > 0 ? [{ kind: "narrow", condition, keys }] : NONE;
}

export function membersOf(
  join: JoinStep,
  around: StepContext,
  readers: Reader[] = [],
  given: readonly Effect[] = NONE,
): Member[] {
  return join.members.map((member) => {
    const step = around.steps.get(member.name);
    const successes = step && step.kind !== "join" ? successesOf(step, around, readers, given) : [];
    const outcomes = successes.map(({ label, effects }) => {
      const own = effects.slice(given.length);
      const keys = own.some(({ kind }) => kind === "forget") ? undefined : allWrittenBy(own);
      return { label, keys, edge: edgeForOutcome(join, member.name, label) };
    });
    return { ...member, outcomes: outcomes.length > 0 ? outcomes : [{}] };
  });
}

function allWrittenBy(effects: readonly Effect[]): MapSchema {
  const entries = new Map<string, Entry>();
  for (const entry of effects.flatMap((effect) =>
    effect.kind === "write" ? effect.keys.entries : [],
  )) {
    const earlier = entry.optional ? entries.get(entry.key) : undefined;
    entries.set(
      entry.key,
      earlier ? { ...earlier, schema: unionOf([earlier.schema, entry.schema]) } : entry,
    );
  }
  return { ...EMPTY_MAP, entries: [...entries.values()] };
}
