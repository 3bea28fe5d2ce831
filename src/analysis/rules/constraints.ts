import { isEnd } from "../../manifest/exits.js";
import type { Constraint, Mention, Workflow } from "../../manifest/workflow.js";
import type { Fault } from "../fault.js";
import type { Flow } from "../flow/flow.js";
import type { Graph, Place } from "../flow/graph.js";
import { namesOf, pathFrom, shortestPath } from "../flow/paths.js";

/** Each constraint is a search for one path that breaks it. A member counts as being at its join. */
export function* brokenConstraints(workflow: Workflow, { graph }: Flow): Iterable<Fault> {
  // A misspelt target leaves the paths unknown.
  if (graph.unknownTargets.length > 0) return;
  for (const constraint of workflow.constraints) {
    const breach = breachOf(constraint, workflow, graph);
    if (!breach) continue;
    const { path, cell, pair } = breach;
    yield {
      code: "broken-constraint",
      span: constraint.span,
      cell,
      path: namesOf(path),
      constraint,
      pair,
    };
  }
}

interface Breach {
  readonly path: Place[];
  readonly cell: string;
  readonly pair?: readonly [string, string];
}

function breachOf(constraint: Constraint, workflow: Workflow, graph: Graph): Breach | undefined {
  const { start } = graph;
  const placesOf = ({ name }: Mention): string[] =>
    graph.joinsOf.get(name)?.map((join) => join.name) ?? [name];
  const at = (step: Mention): ((place: Place) => boolean) => {
    const names = placesOf(step);
    return (place) => names.includes(place.name);
  };
  /** A path from the start through this step, and on from there by `onward`. */
  const through = (
    step: Mention,
    onward: (from: Place) => Place[] | undefined,
  ): Place[] | undefined => {
    for (const name of placesOf(step)) {
      const head = pathFrom(start, (place) => place.name === name) ?? [];
      const middle = head.pop();
      const tail = middle && onward(middle);
      if (tail) return [...head, ...tail];
    }
    return undefined;
  };

  switch (constraint.type) {
    case "must-follow": {
      const isOver = ({ name }: Place): boolean => isEnd(name, workflow) || name === "error";
      const path = through(constraint.if, (from) =>
        shortestPath(from, isOver, at(constraint.then)),
      );
      return path && { path, cell: constraint.if.name };
    }
    case "must-precede": {
      const isLater = at(constraint.before);
      const path = pathFrom(
        start,
        isLater,
        (place) => at(constraint.cell)(place) && !isLater(place),
      );
      return path && { path, cell: constraint.before.name };
    }
    case "always-reachable": {
      const path = pathFrom(start, ({ name }) => isEnd(name, workflow), at(constraint.cell));
      return path && { path, cell: constraint.cell.name };
    }
    case "never-together":
      for (const first of constraint.cells) {
        const others = constraint.cells.filter(({ name }) => name !== first.name);
        const otherAt = (place: Place | undefined): Mention | undefined =>
          place && others.find((other) => at(other)(place));
        const path = through(first, (from) =>
          pathFrom(from, (place) => otherAt(place) !== undefined),
        );
        const second = otherAt(path?.at(-1));
        if (path && second) return { path, cell: second.name, pair: [first.name, second.name] };
      }
      return undefined;
  }
}
