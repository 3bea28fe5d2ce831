import { isEnd } from "../manifest/exits.js";
import { type Edge, START, type Step, type Workflow } from "../manifest/workflow.js";

/** A step and the edge that it is left by, in the terms of a trace's entry. */
export interface RouteStep {
  cell: string;
  label?: string;
  next: string;
}

/** The edges of a workflow, as the way that a run is expected to take and the ways that it is not. */
export function routesOf(workflow: Workflow): { main: RouteStep[]; others: RouteStep[] } {
  const main =
    routeTo((target) => isEnd(target, workflow), workflow) ??
    routeTo((target) => target === "halt", workflow) ??
    [];
  const taken = new Set(main.map(({ edge }) => edge));
  const others = [...workflow.steps.values()].flatMap((step) =>
    step.edges.filter((edge) => !taken.has(edge)).map((edge) => ({ step, edge })),
  );
  return { main: main.map(legOf), others: others.map(legOf) };
}

interface Move {
  readonly step: Step;
  readonly edge: Edge;
}

/** At each step it takes the first edge that can lead there: people write the usual case first. */
function routeTo(isGoal: (target: string) => boolean, { steps }: Workflow): Move[] | undefined {
  const start = steps.get(START);
  const seen = new Set([start]);
  const way = start ? [{ step: start, tried: 0 }] : [];
  for (let last = way.at(-1); last; last = way.at(-1)) {
    const edge = last.step.edges[last.tried++];
    if (!edge) {
      way.pop();
      continue;
    }
    if (isGoal(edge.target.name)) {
      return way.flatMap(({ step, tried }) =>
        step.edges.slice(tried - 1, tried).map((edge) => ({ step, edge })),
      );
    }
    const step = steps.get(edge.target.name);
    if (step && !seen.has(step)) way.push({ step, tried: 0 });
    seen.add(step);
  }
  return undefined;
}

function legOf({ step, edge }: Move): RouteStep {
  return { cell: step.name, label: edge.label?.name, next: edge.target.name };
}
