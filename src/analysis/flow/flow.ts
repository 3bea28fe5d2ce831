import type { Workflow } from "../../manifest/workflow.js";
import { UNREADABLE } from "../../schema/malli/registry.js";
import { entryOf, unionOf } from "../../schema/parts.js";
import { restsIn } from "../../schema/rest.js";
import { EMPTY_MAP, type Entry, type MapSchema } from "../../schema/schema.js";
import type { Effect, Write } from "./effects.js";
import { type Arc, type Graph, graphOf, type Place } from "./graph.js";
import type { Reader } from "./passages.js";
import { type Fact, Possibilities, union, UNKNOWN } from "./possibilities.js";
import { Rests } from "./rests.js";
import { merge, type State, States } from "./state.js";

const flows = new WeakMap<Workflow, Flow>();

export function flowOf(workflow: Workflow): Flow {
  const flow = flows.get(workflow) ?? new Flow(graphOf(workflow, outputOf));
  flows.set(workflow, flow);
  return flow;
}

/**
 * What a workflow's success carries into one that uses it: its declared output, else what all its
 * paths to `:end` add. Undefined where its own faults hide that.
 */
export function outputOf(workflow: Workflow): MapSchema | undefined {
  if (workflow.output) return workflow.output;
  return workflow.hasGaps ? undefined : flowOf(workflow).addedOnAllPaths();
}

/** For every place and key: can the key be absent there, and which values can reach it? */
export class Flow {
  private readonly possibilities = new Possibilities();
  private readonly rests = new Rests(this.possibilities);
  /** The map as each cell is shown it, for those that hand a rest on. */
  private readonly shown = new Map<string, State>();
  private readonly states: States;
  private readonly reached: (State | undefined)[];
  /** The arcs that no run takes: the values that get there all fail a predicate on the way. */
  readonly closedArcs = new Set<Arc>();
  private readonly isForgotten: (key: string) => boolean;
  private added?: { readonly keys: MapSchema | undefined };

  constructor(readonly graph: Graph) {
    const { keys, isForgotten } = keysOf(graph);
    this.states = new States(keys);
    this.isForgotten = isForgotten;
    this.reached = Array<State | undefined>(graph.places.size).fill(undefined);
    this.settle();
  }

  /** Undefined where no run gets there. */
  stateAt(place: Place, after: readonly Effect[] = []): State | undefined {
    const state = this.reached[place.index];
    return state && this.stateAfter(after, state);
  }

  factIn(state: State, key: string): Fact {
    return this.states.get(state, key);
  }

  /** Every key that anything in the workflow writes. */
  keys(): string[] {
    return [...this.states.keys()];
  }

  /** What one effect makes of one key. */
  factAfter(effect: Effect, key: string, fact: Fact): Fact {
    switch (effect.kind) {
      case "forget":
        return !effect.keys || effect.keys.includes(key) ? UNKNOWN : fact;
      case "narrow":
        return effect.keys.includes(key)
          ? this.possibilities.narrow(fact, key, effect.condition)
          : fact;
      case "write": {
        const entry = entryOf(effect.keys, key);
        return entry ? this.written(effect, entry, fact) : fact;
      }
    }
  }

  addedOnAllPaths(): MapSchema | undefined {
    return (this.added ??= { keys: this.findAdded() }).keys;
  }

  private findAdded(): MapSchema | undefined {
    const { places, start } = this.graph;
    const end = places.get("end");
    const state = end && this.stateAt(end);
    if (!state) return start && EMPTY_MAP;
    if (this.states.isUnknown(state)) return undefined;
    const entries = this.keys().flatMap((key): Entry[] => {
      const fact = this.factIn(state, key);
      const schemas = fact.flatMap(({ schema, isGiven }) => (schema && !isGiven ? schema : []));
      if (schemas.length < fact.length) return [];
      return [{ key, optional: false, schema: fact.length > 0 ? unionOf(schemas) : UNREADABLE }];
    });
    return { ...EMPTY_MAP, entries };
  }

  /** Sweeps the places in order, and to and fro while a loop has brought something new. */
  private settle(): void {
    const { start, entrance, order, places } = this.graph;
    if (!start) return;
    const { reached } = this;
    const isStale = new Uint8Array(places.size);
    const wasSwept = new Uint8Array(places.size);
    reached[start.index] = this.stateAfter(entrance, this.states.allAbsent);
    isStale[start.index] = 1;
    for (let sweep = order; isStale.includes(1); sweep = sweep.toReversed()) {
      for (const { index, arcs, readers } of sweep) {
        const state = isStale[index] ? reached[index] : undefined;
        if (!state) continue;
        isStale[index] = 0;
        for (const reader of readers) if (reader.handsOn) this.show(reader, state);
        for (const arc of arcs) {
          const { to, effects } = arc;
          const arriving = this.stateAfter(effects, state);
          if (arriving) this.closedArcs.delete(arc);
          else if (!wasSwept[index]) this.closedArcs.add(arc);
          // Nobody reads the map at :error or :halt.
          if (!arriving || to.name === "error" || to.name === "halt") continue;
          const known = reached[to.index];
          reached[to.index] = known ? merge(known, arriving) : arriving;
          if (reached[to.index] !== known) isStale[to.index] = 1;
        }
        wasSwept[index] = 1;
      }
    }
  }

  private show({ name, after }: Reader, before: State): void {
    const [known, state] = [this.shown.get(name), this.stateAfter(after, before)];
    if (state) this.shown.set(name, known ? merge(known, state) : state);
  }

  private stateAfter(effects: readonly Effect[], before: State): State | undefined {
    const { states } = this;
    let state = before;
    for (const effect of effects) {
      if (effect.kind === "write") {
        for (const entry of effect.keys.entries) {
          state = states.set(
            state,
            entry.key,
            this.written(effect, entry, states.get(state, entry.key)),
          );
        }
      } else if (effect.keys) {
        for (const key of effect.keys) {
          const fact = states.get(state, key);
          const left = this.factAfter(effect, key, fact);
          if (left.length === 0 && this.isFullyKnown(key, fact)) return undefined;
          state = states.set(state, key, left);
        }
      } else state = states.allUnknown;
    }
    return state;
  }

  /** A predicate on a key that nothing gives is a slip of its own, and rules no edge out. */
  private isFullyKnown(key: string, fact: Fact): boolean {
    return !this.isForgotten(key) && fact.some(({ schema }) => schema);
  }

  private written({ by }: Write, { schema, optional }: Entry, before: Fact): Fact {
    const shown = by === undefined ? undefined : this.shown.get(by);
    const fresh =
      shown && restsIn(schema).length > 0
        ? this.rests.factOf(schema, (key) => this.factIn(shown, key))
        : this.possibilities.of(schema, by === undefined);
    if (fresh.length === 0) return UNKNOWN;
    return optional ? union(before, fresh) : fresh;
  }
}

/** The keys that are written or tested, and those that somewhere get values with no schema. */
function keysOf({ entrance, order }: Graph): {
  keys: string[];
  isForgotten: (key: string) => boolean;
} {
  const keys: string[] = [];
  const forgotten = new Set<string>();
  let forgetsAll = false;
  const note = (effect: Effect): void => {
    if (effect.kind === "write") for (const { key } of effect.keys.entries) keys.push(key);
    else if (effect.keys) for (const key of effect.keys) keys.push(key);
    else forgetsAll = true;
    if (effect.kind === "forget") effect.keys?.forEach((key) => forgotten.add(key));
  };
  entrance.forEach(note);
  for (const { arcs, readers } of order) {
    for (const { effects } of arcs) effects.forEach(note);
    for (const { after } of readers) after.forEach(note);
  }
  return { keys, isForgotten: (key) => forgetsAll || forgotten.has(key) };
}
