import type { Workflow } from "../manifest/workflow.js";
import { entryOf } from "../schema/parts.js";
import { EMPTY_MAP, type Entry, type MapSchema, type Schema } from "../schema/schema.js";
import type { Span } from "../syntax/source.js";
import type { Effect } from "./flow/effects.js";
import { flowOf, outputOf } from "./flow/flow.js";
import type { Place } from "./flow/graph.js";
import { type Reader, successesOf } from "./flow/passages.js";
import { keysTestedBy } from "./flow/tested-keys.js";

/** One place where a workflow gives, reads or tests a key. */
export interface KeyUse {
  readonly key: string;
  /** Absent for the workflow's own input and output. */
  readonly step?: string;
  readonly role: "gives" | "reads" | "tests";
  /** Absent for a predicate. */
  readonly schema?: Schema;
  readonly optional: boolean;
  readonly span: Span;
}

/** Every use of every key, whether or not a path leads there. */
export function keyUsesIn(workflow: Workflow): KeyUse[] {
  const uses: KeyUse[] = [];
  const add = (role: KeyUse["role"], keys: MapSchema, at: Span, step?: string): void => {
    for (const entry of keys.entries) uses.push(useOf(role, entry, at, step));
  };
  add("gives", workflow.input, workflow.span);
  for (const step of workflow.steps.values()) {
    const readers: Reader[] = [];
    const successes = successesOf(step, { steps: workflow.steps, outputOf }, readers);
    // A join's members speak for themselves.
    for (const { name, keys } of readers)
      if (name === step.name) add("reads", keys, step.span, name);
    const writes = successes.flatMap(({ effects }) => effects).filter((it) => it.kind === "write");
    const own = new Set(writes.filter(({ by }) => by === step.name).map(({ keys }) => keys));
    for (const keys of own) add("gives", keys, step.span, step.name);
    for (const { key, span } of step.dispatches.flatMap((it) => keysTestedBy(it.predicate))) {
      uses.push({ key, step: step.name, role: "tests", optional: false, span });
    }
  }
  for (const keys of workflow.outcomes?.values() ?? [workflow.output ?? EMPTY_MAP])
    add("reads", keys, workflow.span);
  return distinct(uses);
}

/** The steps, and "end", that can be handed the value that this step gives to this key. */
export function stepsReachedBy(workflow: Workflow, step: string, key: string): Set<string> {
  const { graph, closedArcs } = flowOf(workflow);
  const isCarried = (effects: readonly Effect[], before: boolean): boolean =>
    effects.reduce((carried, effect) => {
      if (effect.kind !== "write") return carried;
      const entry = entryOf(effect.keys, key);
      return entry ? effect.by === step || (carried && entry.optional) : carried;
    }, before);
  const reached = new Set<Place>();
  const leave = ({ arcs }: Place, before: boolean): void => {
    for (const arc of arcs)
      if (!closedArcs.has(arc) && isCarried(arc.effects, before)) reached.add(arc.to);
  };
  for (const place of graph.order) leave(place, false);
  for (const place of reached) leave(place, true);
  return new Set(
    [...reached].flatMap(({ name, readers }) => [
      name,
      ...readers.map((it) => (it.role === "output" ? "end" : it.name)),
    ]),
  );
}

function useOf(role: KeyUse["role"], entry: Entry, at: Span, step?: string): KeyUse {
  const { key, schema, optional, span = at } = entry;
  return { key, step, role, schema, optional, span };
}

/** Several outcomes may share one written key. It is optional only if it is in all. */
function distinct(uses: readonly KeyUse[]): KeyUse[] {
  const byPlace = new Map<string, KeyUse>();
  for (const use of uses) {
    const { key, step, role, span } = use;
    const place = JSON.stringify([key, step, role, span.source.file, span.start]);
    const other = byPlace.get(place);
    if (!other || other.optional) byPlace.set(place, use);
  }
  return [...byPlace.values()];
}
