import { entryOf } from "../../schema/parts.js";
import type { Effect, Producer } from "./effects.js";
import type { Flow } from "./flow.js";
import type { Place } from "./graph.js";
import type { Reader } from "./passages.js";
import { ABSENT, admitted, type Fact, type Possibility } from "./possibilities.js";

/** How one key comes to be what it is for a reader. */
export interface Trace {
  readonly path: string[];
  /** Of the value; for an absent key, the last step on the path that might have given it. */
  readonly producer?: Producer;
  readonly possibility: Possibility;
}

interface Carried {
  /** Absent where nothing is known of the key, until something writes it. */
  readonly possibility?: Possibility;
  readonly producer?: Producer;
}

interface Visit extends Carried {
  readonly place: Place;
  readonly from?: Visit;
}

/**
 * The shortest path on which the reader finds the key in a state that `isWanted`. It searches
 * pairs of a place and a possibility breadth first, so it never lists paths.
 */
export function trace(
  flow: Flow,
  goal: Place,
  reader: Reader,
  key: string,
  isWanted: (possibility: Possibility) => boolean,
): Trace | undefined {
  const { start, entrance } = flow.graph;
  if (!start) return undefined;
  const through = (effects: readonly Effect[], carried: Carried): Carried[] => {
    let all = [carried];
    for (const effect of effects) {
      if (touches(effect, key)) all = all.flatMap((one) => carry(flow, effect, key, one));
    }
    return all;
  };
  const seen: Fact[] = [];
  const seenUnknown = new Set<Place>();
  const queue: Visit[] = [];
  const enter = (place: Place, { possibility, producer }: Carried, from?: Visit): void => {
    const known = seen[place.index] ?? [];
    const fresh = possibility && admitted(known, possibility);
    if (fresh) seen[place.index] = [...known, fresh];
    else if (possibility || seenUnknown.has(place)) return;
    else seenUnknown.add(place);
    queue.push({ place, possibility: fresh, producer, from });
  };

  for (const carried of through(entrance, { possibility: ABSENT })) enter(start, carried);
  for (const visit of queue) {
    for (const { possibility, producer } of visit.place === goal
      ? through(reader.after, visit)
      : []) {
      if (possibility && isWanted(possibility))
        return { path: pathTo(visit, reader), producer, possibility };
    }
    for (const arc of visit.place.arcs) {
      if (flow.closedArcs.has(arc)) continue;
      for (const carried of through(arc.effects, visit)) enter(arc.to, carried, visit);
    }
  }
  return undefined;
}

function touches(effect: Effect, key: string): boolean {
  if (effect.kind === "write") return entryOf(effect.keys, key) !== undefined;
  return effect.keys?.includes(key) ?? true;
}

function carry(flow: Flow, effect: Effect, key: string, carried: Carried): Carried[] {
  const before = carried.possibility ? [carried.possibility] : [];
  const after = flow.factAfter(effect, key, before);
  if (after === before) return [carried];
  if (after.length === 0) return [{}];
  const entry = effect.kind === "write" ? entryOf(effect.keys, key) : undefined;
  const writer = effect.kind === "write" && entry ? { step: effect.by, entry } : undefined;
  return after.map((possibility) => {
    const isOldValue =
      possibility !== ABSENT && possibility === carried.possibility && entry?.optional;
    return { possibility, producer: writer && !isOldValue ? writer : carried.producer };
  });
}

function pathTo(last: Visit, reader: Reader): string[] {
  const path = last.place.name === reader.name ? [] : [reader.name];
  for (let visit: Visit | undefined = last; visit; visit = visit.from) path.push(visit.place.name);
  return path.reverse();
}
