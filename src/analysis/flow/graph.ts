import { exitNamedBy, exitTargetsOf, targetOfExit, targetsOf } from "../../manifest/exits.js";
import {
  ENDINGS,
  START,
  type JoinStep,
  type Mention,
  type Step,
  type Workflow,
} from "../../manifest/workflow.js";
import { entryOf } from "../../schema/parts.js";
import { ANY, type MapSchema } from "../../schema/schema.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { FORGET_ALL, write, type Effect } from "./effects.js";
import { passagesOf, type Reader, type Success } from "./passages.js";

/** The moment before a step, or an ending. */
export interface Place {
  readonly index: number;
  readonly name: string;
  /** Absent for an ending. */
  readonly step?: Step;
  arcs: readonly Arc[];
  /** Whoever is given the map here: the step, its transforms, a join's members. */
  readers: readonly Reader[];
  successes: readonly Success[];
}

export interface Arc {
  readonly to: Place;
  readonly effects: readonly Effect[];
  /** True for the way back into a step whose edge led to `:halt`. */
  readonly isResume?: boolean;
  /** The outcome that takes it, or the kind of failure. */
  readonly label?: string;
}

export interface UnknownTarget {
  readonly from: Step;
  readonly target: Mention;
  /** The graph takes this for the target, so that nothing else follows from the slip. */
  readonly meant?: string;
}

/** A workflow as the analysis sees it: places, and what happens to the data map between them. */
export interface Graph {
  readonly places: ReadonlyMap<string, Place>;
  readonly start?: Place;
  /** What makes the first state from an empty map. */
  readonly entrance: readonly Effect[];
  /** The places that the start leads to, each before those after it, loops aside. */
  readonly order: readonly Place[];
  /** True where some place in `order` leads back to itself. */
  readonly hasLoops: boolean;
  /** For each member, the joins that it is in. */
  readonly joinsOf: ReadonlyMap<string, readonly JoinStep[]>;
  readonly unknownTargets: readonly UnknownTarget[];
}

const MOST_SUGGESTIONS = 50;
const NONE = [] as const;

/** `outputOf` says what a workflow used as a cell adds; undefined where that is not known. */
export function graphOf(
  workflow: Workflow,
  outputOf: (child: Workflow) => MapSchema | undefined,
): Graph {
  const places = new Map<string, Place>();
  const addPlace = (name: string, step?: Step): void => {
    places.set(name, {
      index: places.size,
      name,
      step,
      arcs: NONE,
      readers: NONE,
      successes: NONE,
    });
  };
  for (const step of workflow.steps.values()) addPlace(step.name, step);
  const exits = exitTargetsOf(workflow);
  for (const name of [...ENDINGS, ...exits.keys()]) addPlace(name);
  const joinsOf = new Map<string, JoinStep[]>();
  const unknownTargets: UnknownTarget[] = [];
  const standIns = new Map<string, string | undefined>();

  const meantBy = (target: string): string | undefined => {
    const exit = exitNamedBy(target, workflow);
    if (exit === undefined) {
      return exits.has(targetOfExit(target))
        ? targetOfExit(target)
        : nearMiss(target, places.keys());
    }
    const meant = nearMiss(exit, workflow.outcomes?.keys() ?? []);
    return meant && targetOfExit(meant);
  };
  const standInFor = ({ name }: Mention): Place | undefined => {
    if (!standIns.has(name) && standIns.size < MOST_SUGGESTIONS) standIns.set(name, meantBy(name));
    return places.get(standIns.get(name) ?? "error");
  };
  const around = { steps: workflow.steps, outputOf };
  const connect = (place: Place, step: Step): void => {
    const { ways, readers, successes } = passagesOf(step, around);
    const arcs: Arc[] = [];
    for (const { target, effects, label } of ways) {
      const known = places.get(target.name);
      const to = known ?? standInFor(target);
      if (to) arcs.push({ to, label, effects: known ? effects : [FORGET_ALL] });
      if (target.name === "halt") arcs.push({ to: place, effects, isResume: true });
    }
    // An array that grew keeps room for sixteen more, and a copy has none.
    place.arcs = arcs.slice();
    place.readers = readers.slice();
    place.successes = successes;
  };

  for (const place of places.values()) {
    const { step } = place;
    if (!step) continue;
    connect(place, step);
    for (const target of targetsOf(step)) {
      if (places.has(target.name)) continue;
      standInFor(target);
      unknownTargets.push({ from: step, target, meant: standIns.get(target.name) });
    }
    if (step.kind !== "join") continue;
    for (const { name } of step.members) joinsOf.set(name, [...(joinsOf.get(name) ?? []), step]);
  }
  for (const [name, keys] of [["end", workflow.output] as const, ...exits]) {
    const end = places.get(name);
    if (keys && end)
      end.readers = [{ name, span: workflow.span, keys, role: "output", after: NONE }];
  }

  const start = places.get(workflow.entry ?? START);
  const entrance =
    workflow.entry === undefined ? [write(admitted(workflow, places))] : [FORGET_ALL];
  return { places, start, entrance, ...orderFrom(start, places.size), joinsOf, unknownTargets };
}

/** Through an open input, a caller may give anything under any key that is read or tested. */
function admitted({ input }: Workflow, places: Graph["places"]): MapSchema {
  if (!input.open) return input;
  const keys = [...places.values()].flatMap(({ readers, arcs }) => [
    ...readers.flatMap((reader) => reader.keys.entries.map(({ key }) => key)),
    ...arcs.flatMap(({ effects }) =>
      effects.flatMap((it) => (it.kind === "narrow" ? it.keys : [])),
    ),
  ]);
  const others = [...new Set(keys)]
    .filter((key) => !entryOf(input, key))
    .map((key) => ({ key, optional: true, schema: ANY }));
  return { ...input, entries: [...input.entries, ...others] };
}

/** Reverse post-order, with a stack of its own since a chain may be very long. */
function orderFrom(start: Place | undefined, size: number): Pick<Graph, "order" | "hasLoops"> {
  const [OPEN, FINISHED] = [1, 2];
  const finished: Place[] = [];
  const marks = new Uint8Array(size);
  const stack = start ? [{ place: start, left: start.arcs.length }] : [];
  let hasLoops = false;
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    marks[top.place.index] = top.left > 0 ? OPEN : FINISHED;
    const to = top.left > 0 ? top.place.arcs[--top.left]?.to : undefined;
    if (!to) {
      finished.push(top.place);
      stack.pop();
    } else if (marks[to.index] === OPEN) hasLoops = true;
    else if (!marks[to.index]) stack.push({ place: to, left: to.arcs.length });
  }
  return { order: finished.reverse(), hasLoops };
}
