import { exitTargetsOf } from "../manifest/exits.js";
import type { Workflow } from "../manifest/workflow.js";
import { fit } from "../schema/fit.js";
import { areAlike } from "../schema/fit/alike.js";
import { entryOf, unionOf } from "../schema/parts.js";
import type { Schema } from "../schema/schema.js";
import type { Effect, Producer } from "./flow/effects.js";
import { flowOf, type Flow } from "./flow/flow.js";
import type { Arc, Graph, Place } from "./flow/graph.js";
import { ABSENT, type Fact, type Possibility } from "./flow/possibilities.js";

export type { Producer };

export interface AvailableKey {
  readonly key: string;
  /** False where some path gets here without it. */
  readonly always: boolean;
  /** All that it may be, as narrowed by the predicates on the way. */
  readonly schema: Schema;
}

/** The keys that a step, a join's member or "end" can read. None where no path leads there. */
export function keysAvailableAt(workflow: Workflow, name: string): AvailableKey[] {
  const flow = flowOf(workflow);
  return keysAt(flow, standpointsOf(flow.graph, name));
}

/** The keys that are there once a step has run, whatever its outcome. Its dispatches read these. */
export function keysAvailableAfter(workflow: Workflow, name: string): AvailableKey[] {
  const flow = flowOf(workflow);
  const place = flow.graph.places.get(name);
  return keysAt(flow, place?.successes.map(({ produced }) => ({ place, after: produced })) ?? []);
}

export function isReached(workflow: Workflow, name: string): boolean {
  const flow = flowOf(workflow);
  return standpointsOf(flow.graph, name).some(({ place }) => flow.stateAt(place));
}

interface Standpoint {
  readonly place: Place;
  readonly after: readonly Effect[];
}

function keysAt(flow: Flow, standpoints: readonly Standpoint[]): AvailableKey[] {
  const states = standpoints.flatMap(({ place, after }) => flow.stateAt(place, after) ?? []);
  return flow.keys().flatMap((key) => {
    const fact = states.flatMap((state) => flow.factIn(state, key));
    const schemas = schemasOf([...new Set(fact)]);
    return schemas.length > 0
      ? { key, always: !fact.includes(ABSENT), schema: unionOf(schemas) }
      : [];
  });
}

/** Where branches meet, what each made of one schema is that schema again. Listed values stay listed. */
function schemasOf(fact: Fact): Schema[] {
  const byDeclared = new Map<Possibility, Schema[]>();
  for (const possibility of fact) {
    const { declared = possibility, schema } = possibility;
    if (schema) byDeclared.set(declared, [...(byDeclared.get(declared) ?? []), schema]);
  }
  const all = [...byDeclared].flatMap(([{ schema }, parts]) => {
    if (!schema || parts.length === 1) return parts;
    const isListed = parts.every(({ kind }) => kind === "enum");
    return isListed && fit(schema, unionOf(parts)).verdict !== "fits" ? parts : schema;
  });
  return all.filter((schema, at) => all.findIndex((it) => areAlike(it, schema)) === at);
}

/** Whose values for this key can reach a step, the nearest first. */
export function producersAt(workflow: Workflow, name: string, key: string): Producer[] {
  const { graph, closedArcs } = flowOf(workflow);
  const producers = new Map<string | undefined, Producer>();
  const pending = new Set<Place>();
  const goBack = (effects: readonly Effect[], to?: Place): void => {
    for (const effect of effects.toReversed()) {
      if (effect.kind === "forget" && (effect.keys?.includes(key) ?? true)) return;
      const entry = effect.kind === "write" ? entryOf(effect.keys, key) : undefined;
      if (effect.kind !== "write" || !entry) continue;
      if (!producers.has(effect.by)) producers.set(effect.by, { step: effect.by, entry });
      if (!entry.optional) return;
    }
    if (to) pending.add(to);
  };
  const standpoints = readersOf(workflow, name, key).flatMap((it) => standpointsOf(graph, it));
  for (const { place, after } of standpoints) goBack(after, place);
  const arrivals = arrivalsIn(graph);
  for (const place of pending) {
    if (place === graph.start) goBack(graph.entrance);
    for (const { from, arc } of arrivals.get(place) ?? []) {
      if (!closedArcs.has(arc)) goBack(arc.effects, from);
    }
  }
  return [...producers.values()];
}

/** With the key as it is written. A sub-workflow that declares no output gives what its own steps declare. */
export function asWritten(workflow: Workflow, producer: Producer): Producer {
  const step = workflow.steps.get(producer.step ?? "");
  if (producer.entry.span || step?.kind !== "workflow" || step.each) return producer;
  const [inner] = producersAt(step.workflow, "end", producer.entry.key);
  return inner ? { ...producer, entry: asWritten(step.workflow, inner).entry } : producer;
}

/** "end" stands for the workflow's whole output, and so for each exit that has the key. */
function readersOf(workflow: Workflow, name: string, key: string): string[] {
  const exits = name === "end" ? [...exitTargetsOf(workflow)] : [];
  return [name, ...exits.flatMap(([target, keys]) => (entryOf(keys, key) ? target : []))];
}

function standpointsOf({ places, joinsOf }: Graph, name: string): Standpoint[] {
  const hosts = joinsOf.get(name)?.map((join) => join.name) ?? [name];
  return hosts
    .flatMap((host) => places.get(host) ?? [])
    .map((place) => {
      const reader = place.readers.find((it) => it.name === name && it.role === "step");
      return { place, after: reader?.after ?? [] };
    });
}

function arrivalsIn({ order }: Graph): Map<Place, { from: Place; arc: Arc }[]> {
  const arrivals = new Map(order.map((place): [Place, { from: Place; arc: Arc }[]] => [place, []]));
  for (const from of order) for (const arc of from.arcs) arrivals.get(arc.to)?.push({ from, arc });
  return arrivals;
}
