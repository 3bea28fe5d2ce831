import {
  ENDINGS,
  type JoinStep,
  type Mention,
  START,
  type Step,
  type Workflow,
} from "../../manifest/workflow.js";
import type { MapSchema } from "../../schema/schema.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { type Effect, FORGET_ALL, write } from "./effects.js";
import { type Passages, passagesOf, type Reader } from "./passages.js";

/** The moment before a step, or an ending. */
export interface Place {
  readonly index: number;
  readonly name: string;
  /** Absent for an ending. */
  readonly step?: Step;
  readonly arcs: Arc[];
  /** Whoever is given the map here: the step, its transforms, a join's members. */
  readonly readers: Reader[];
}

export interface Arc {
  readonly to: Place;
  readonly effects: readonly Effect[];
  /** True for the way back into a step whose edge led to `:halt`. */
  readonly isResume?: boolean;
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
  /** For each member, the joins that it is in. */
  readonly joinsOf: ReadonlyMap<string, readonly JoinStep[]>;
  readonly unknownTargets: readonly UnknownTarget[];
}

const MOST_SUGGESTIONS = 50;

/** `outputOf` says what a workflow used as a cell adds; undefined where that is not known. */
export function graphOf(
  workflow: Workflow,
  outputOf: (child: Workflow) => MapSchema | undefined,
): Graph {
  const places = new Map<string, Place>();
  for (const name of [...workflow.steps.keys(), ...ENDINGS]) {
    places.set(name, {
      index: places.size,
      name,
      step: workflow.steps.get(name),
      arcs: [],
      readers: [],
    });
  }
  const joinsOf = new Map<string, JoinStep[]>();
  const unknownTargets: UnknownTarget[] = [];
  const standIns = new Map<string, string | undefined>();

  const standInFor = ({ name }: Mention): Place | undefined => {
    if (!standIns.has(name) && standIns.size < MOST_SUGGESTIONS)
      standIns.set(name, nearMiss(name, places.keys()));
    return places.get(standIns.get(name) ?? "error");
  };
  const connect = (place: Place, { ways, readers }: Passages): void => {
    for (const reader of readers) place.readers.push(reader);
    for (const { target, effects } of ways) {
      const known = places.get(target.name);
      const to = known ?? standInFor(target);
      if (to) place.arcs.push({ to, effects: known ? effects : [FORGET_ALL] });
      if (target.name === "halt") place.arcs.push({ to: place, effects, isResume: true });
    }
  };

  for (const place of places.values()) {
    const { step } = place;
    if (!step) continue;
    connect(place, passagesOf(step, { steps: workflow.steps, outputOf }));
    for (const target of targetsOf(step)) {
      if (places.has(target.name)) continue;
      standInFor(target);
      unknownTargets.push({ from: step, target, meant: standIns.get(target.name) });
    }
    if (step.kind !== "join") continue;
    for (const { name } of step.members) joinsOf.set(name, [...(joinsOf.get(name) ?? []), step]);
  }
  if (workflow.output) {
    const { output: keys, span } = workflow;
    places.get("end")?.readers.push({ name: "end", span, keys, role: "output", after: [] });
  }

  const start = places.get(workflow.entry ?? START);
  const entrance = workflow.entry === undefined ? [write(workflow.input)] : [FORGET_ALL];
  return { places, start, entrance, order: orderFrom(start, places.size), joinsOf, unknownTargets };
}

export function targetsOf({ edges, onError }: Step): Mention[] {
  const targets = edges.map(({ target }) => target);
  return onError ? [...targets, onError] : targets;
}

/** Reverse post-order, with a stack of its own since a chain may be very long. */
function orderFrom(start: Place | undefined, size: number): Place[] {
  if (!start) return [];
  const finished: Place[] = [];
  const seen = new Uint8Array(size);
  const stack = [{ place: start, left: start.arcs.length }];
  seen[start.index] = 1;
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const to = top.place.arcs[--top.left]?.to;
    if (!to) {
      finished.push(top.place);
      stack.pop();
    } else if (!seen[to.index]) {
      seen[to.index] = 1;
      stack.push({ place: to, left: to.arcs.length });
    }
  }
  return finished.reverse();
}
