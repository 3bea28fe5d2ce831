import type { Workflow } from "../../manifest/workflow.js";
import type { Fault } from "../fault.js";
import type { Flow } from "../flow/flow.js";
import type { Place } from "../flow/graph.js";
import { componentsOf, namesOf, pathFrom, shortestPath } from "../flow/paths.js";
import { mostExplained } from "./inputs.js";

/**
 * A step with no edge, or a loop with no way out; not the steps that merely lead there.
 * One whose only way out is to halt can never end. Any other loop is reported as information.
 */
export function* trapsAndCycles(_workflow: Workflow, flow: Flow): Iterable<Fault> {
  const { graph } = flow;
  if (!graph.hasLoops && graph.order.every(({ step }) => step?.edges.length !== 0)) return;
  let traps = 0;
  for (const component of componentsOf(graph.order)) {
    const [first] = component;
    const { step } = first;
    const leadsStraightOn = component.length === 1 && first.arcs.every(({ to }) => to !== first);
    if (!step || (leadsStraightOn && step.edges.length > 0)) continue;
    const inside = new Set(component);
    const stuck = component.filter((place) => place.step?.edges.length === 0);
    const isClosed = component.every(({ arcs }) => arcs.every(({ to }) => inside.has(to)));
    const cycle = shortestPath(
      first,
      (place) => place === first,
      (place) => !inside.has(place),
    );
    const loop = cycle ? namesOf(cycle) : [];
    if (!isClosed && stuck.length === 0 && component.every((it) => staysOrHalts(it, inside))) {
      yield { code: "endless-halt", span: step.span, cell: step.name, loop };
      continue;
    }
    for (const place of stuck.length > 0 || !isClosed ? stuck : [first]) {
      const isExplainedElsewhere =
        place.step?.kind === "unresolved" || graph.joinsOf.has(place.name);
      if (!place.step || isExplainedElsewhere) continue;
      const path =
        traps++ < mostExplained(flow) ? pathFrom(graph.start, (it) => it === place) : undefined;
      const { span, name: cell } = place.step;
      yield {
        code: "no-exit",
        span,
        cell,
        path: path && namesOf(path),
        loop: stuck.length > 0 ? [] : loop,
      };
    }
    if (cycle && !isClosed) yield { code: "cycle", span: step.span, cell: step.name, loop };
  }
}

/** A handler is no way out of a step that halts whenever it works. */
function staysOrHalts({ step, arcs, successes }: Place, inside: ReadonlySet<Place>): boolean {
  const onlyHalts = successes.every(({ edge }) => edge?.target.name === "halt");
  if (step?.kind === "unresolved" || successes.some(({ edge }) => !edge)) return false;
  return (
    (onlyHalts && inside.size === 1) || arcs.every(({ to }) => inside.has(to) || to.name === "halt")
  );
}
