// Follows a wrong result back through the runs of a scenario, to the cells that made it.
import { keysTestedBy } from "../../analysis/flow/tested-keys.js";
import type { Plan, StepPlan } from "../../runtime/steps/plan.js";
import { stepsWithin } from "../../runtime/steps/planner.js";
import type { TraceEntry } from "../../runtime/types.js";

export interface TakenRun {
  readonly plan: Plan;
  /** That of a resume begins with the steps before the halt. */
  readonly trace: readonly TraceEntry[];
  /** For each `$result` in its input: the key that it went into, and the run and key that it came from. */
  readonly borrowed: readonly {
    readonly into: string;
    readonly run: number;
    readonly key: string;
  }[];
}

/**
 * Cell ids, each with its workflow. First come the writers of the keys, from the last back, then
 * those that may have had a part through a fake. Without keys, the trail starts at each fork.
 */
export function cellsBehind(
  runs: readonly TakenRun[],
  keys: readonly string[],
): Map<string, string> {
  return new Map([...trail(runs, keys, false), ...trail(runs, keys, true)]);
}

function trail(
  runs: readonly TakenRun[],
  keys: readonly string[],
  followsFakes: boolean,
): Map<string, string> {
  const found = new Map<string, string>();
  const wantedIn = runs.map((_, at) => new Set(at === runs.length - 1 ? keys : []));
  const resources = new Set<string>();
  for (const [at, { plan, trace, borrowed }] of [...runs.entries()].reverse()) {
    const wanted = wantedIn[at] ?? new Set();
    const byRoute = at === runs.length - 1 && keys.length === 0;
    const plans = stepsWithin(plan);
    for (const entry of flattened(trace).reverse()) {
      const step = stepOf(entry, plans);
      const wrote = Object.keys(entry.changes).filter((key) => wanted.has(key));
      if (entry.steps) {
        // What no step inside wrote by that name, such as the results of an each, they all made.
        const inner = flattened(entry.steps).flatMap(({ changes }) => Object.keys(changes));
        if (wrote.some((key) => !inner.includes(key))) for (const key of inner) wanted.add(key);
        const list = step?.each?.of.name;
        if (wrote.length > 0 && list !== undefined) wanted.add(list);
      } else if (step?.kind === "cell") {
        const { id, input, requires, prompt } = step.cell;
        const forks = byRoute && (entry.label !== undefined || entry.status !== "completed");
        const shares = followsFakes && requires.some(({ name }) => resources.has(name));
        if (wrote.length === 0 && !forks && !shares) continue;
        if (!prompt && !found.has(id)) found.set(id, plan.workflow.id);
        // Another item may have written the same key.
        if (!step.each) for (const key of wrote) wanted.delete(key);
        const read = [input, step.transforms?.input?.input].flatMap((it) => it?.entries ?? []);
        for (const { key } of read) wanted.add(key);
        const tested = forks
          ? step.dispatches.flatMap(({ predicate }) => keysTestedBy(predicate))
          : [];
        for (const { key } of tested) if (!Object.hasOwn(entry.changes, key)) wanted.add(key);
        for (const { name } of requires) resources.add(name);
      }
    }
    for (const { into, run, key } of borrowed) if (wanted.has(into)) wantedIn[run]?.add(key);
  }
  return found;
}

function stepOf(
  { cell, id }: TraceEntry,
  plans: readonly StepPlan[],
): StepPlan["step"] | undefined {
  const same = plans.filter(({ place }) => place.id === id);
  return (same.find(({ place }) => place.cell === cell) ?? same[0])?.step;
}

/** In the order in which they ended. */
function flattened(trace: readonly TraceEntry[]): TraceEntry[] {
  return trace.flatMap((entry) => [...flattened(entry.steps ?? []), entry]);
}
