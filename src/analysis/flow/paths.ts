import type { Place } from "./graph.js";

/** The shortest path from one place to a goal that enters no avoided place. It takes at least one arc. */
export function shortestPath(
  from: Place,
  isGoal: (place: Place) => boolean,
  isAvoided: (place: Place) => boolean = () => false,
): Place[] | undefined {
  const cameFrom = new Map<Place, Place | undefined>([[from, undefined]]);
  for (const place of cameFrom.keys()) {
    for (const { to, isResume } of place.arcs) {
      if (isResume || isAvoided(to)) continue;
      if (isGoal(to)) {
        const path = [to];
        for (let at: Place | undefined = place; at; at = cameFrom.get(at)) path.push(at);
        return path.reverse();
      }
      if (!cameFrom.has(to)) cameFrom.set(to, place);
    }
  }
  return undefined;
}

/** Like `shortestPath`, but the first place may itself be the goal, or avoided. */
export function pathFrom(
  from: Place | undefined,
  isGoal: (place: Place) => boolean,
  isAvoided: (place: Place) => boolean = () => false,
): Place[] | undefined {
  if (!from || isAvoided(from)) return undefined;
  return isGoal(from) ? [from] : shortestPath(from, isGoal, isAvoided);
}

/**
 * These places in groups that all lead to each other (Tarjan's algorithm, without recursion).
 * A group comes before those that lead to it, and starts with its place that was met first.
 */
export function componentsOf(places: readonly Place[]): [Place, ...Place[]][] {
  const DONE = Infinity;
  const rank = new Map<Place, number | undefined>(places.map((place) => [place, undefined]));
  const open: Place[] = [];
  const components: [Place, ...Place[]][] = [];
  const frameOf = (place: Place): { place: Place; next: number; low: number; at: number } => {
    rank.set(place, open.length);
    return { place, next: 0, low: open.length, at: open.push(place) - 1 };
  };
  for (const root of places) {
    const stack = rank.get(root) === undefined ? [frameOf(root)] : [];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const to = top.place.arcs[top.next++]?.to;
      if (to) {
        const known = rank.get(to);
        if (known !== undefined) top.low = Math.min(top.low, known);
        else if (rank.has(to)) stack.push(frameOf(to));
        continue;
      }
      stack.pop();
      const parent = stack.at(-1);
      if (parent) parent.low = Math.min(parent.low, top.low);
      if (top.low < top.at) continue;
      const component = open.splice(top.at);
      for (const place of component) rank.set(place, DONE);
      components.push([top.place, ...component.slice(1)]);
    }
  }
  return components;
}

export function namesOf(path: readonly Place[]): string[] {
  return path.map(({ name }) => name);
}
