// Follows a wrong result back through the runs of a scenario, to the cells that made it.
import { keysTestedBy } from "../../analysis/flow/tested-keys.js";
import { outputSchemasOf, routingOf } from "../../manifest/outcomes.js";
import { stepAt } from "../../runtime/steps/items.js";
import type { CellPlan, Plan, StepPlan } from "../../runtime/steps/plan.js";
import { stepsWithin } from "../../runtime/steps/planner.js";
import type { TraceEntry } from "../../runtime/types.js";
import type { MapSchema } from "../../schema/schema.js";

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
 * those that may have had a part through a fork or a fake. Without keys, the trail starts at each fork.
 */
export function cellsBehind(
  runs: readonly TakenRun[],
  keys: readonly string[],
): Map<string, string> {
  return new Map([...trail(runs, keys, false), ...trail(runs, keys, true)]);
}

type Keys = readonly string[];

function trail(runs: readonly TakenRun[], keys: Keys, isWide: boolean): Map<string, string> {
  const found = new Map<string, string>();
  const wantedIn = runs.map((_, at) => (at === runs.length - 1 ? [...keys] : []));
  const resources = new Set<string>();
  for (const [at, { plan, trace, borrowed }] of [...runs.entries()].reverse()) {
    const contested = contestedKeysOf(plan);
    let routeCounts = at === runs.length - 1 && keys.length === 0;

    /** Notes the cells of this step that made these keys. Gives the keys that count before it. */
    const before = (after: Keys, entry: TraceEntry): Keys => {
      const planned = stepAt(plan, entry.path);
      if (!planned) return after;
      const { step } = planned;
      routeCounts ||= isWide && after.some((key) => contested.has(key));
      const forks = routeCounts && isFork(entry, planned);
      const tested = forks ? step.dispatches.flatMap((it) => keysTestedBy(it.predicate)) : [];
      const wanted = [...after, ...tested.map(({ key }) => key)];
      const wrote = wanted.filter((key) => Object.hasOwn(entry.changes, key));
      const read =
        planned.kind === "cell"
          ? readByCell(planned, wrote.length > 0 || forks)
          : readWithin(planned, entry.steps ?? [], wrote);
      const transformed = read.length > 0 ? keysOf(step.transforms?.input?.input) : [];
      return [
        ...new Set([...wanted.filter((key) => !wrote.includes(key)), ...read, ...transformed]),
      ];
    };

    const readByCell = ({ step: { cell } }: CellPlan, hasPart: boolean): Keys => {
      const shares = isWide && cell.requires.some(({ name }) => resources.has(name));
      if (!hasPart && !shares) return [];
      if (!cell.prompt && !found.has(cell.id)) found.set(cell.id, plan.workflow.id);
      for (const { name } of cell.requires) resources.add(name);
      return keysOf(cell.input);
    };

    /** A key inside a step is another than that of its name outside, unless the step gives it. */
    const readWithin = (outer: StepPlan, parts: readonly TraceEntry[], wrote: Keys): Keys => {
      const inner = parts.flatMap(({ changes }) => Object.keys(changes));
      // What no part wrote by that name, such as the results of an each, they all made.
      const isByAll = wrote.some((key) => outer.kind === "each" || !inner.includes(key));
      const wanted = isByAll ? [...new Set(inner)] : wrote;
      if (outer.kind === "workflow") return parts.reduceRight(before, wanted);
      const read = parts.toReversed().flatMap((part) =>
        before(
          wanted.filter((key) => Object.hasOwn(part.changes, key)),
          part,
        ),
      );
      if (outer.kind !== "each" || read.length + wrote.length === 0) return read;
      return [...read.filter((key) => key !== outer.each.as.name), outer.each.of.name];
    };

    const given = trace.reduceRight<Keys>(before, wantedIn[at] ?? []);
    for (const { into, run, key } of borrowed) if (given.includes(into)) wantedIn[run]?.push(key);
  }
  return found;
}

/** The keys that have several sources, so that a fork may decide their value. */
function contestedKeysOf(plan: Plan): Set<string> {
  const written = stepsWithin(plan).flatMap((it) =>
    it.kind === "cell" ? [...new Set(outputSchemasOf(it.step.cell).flatMap(keysOf))] : [],
  );
  const seen = new Set(keysOf(plan.workflow.input));
  const contested = new Set<string>();
  for (const key of written) (seen.has(key) ? contested : seen).add(key);
  return contested;
}

/** Whether the run could have gone another way from here. */
function isFork({ label, status }: TraceEntry, planned: StepPlan): boolean {
  if (status !== "completed") return true;
  return (
    label !== undefined && (planned.kind !== "cell" || routingOf(planned.step).outcomes.length > 1)
  );
}

function keysOf(schema: MapSchema | undefined): Keys {
  return (schema?.entries ?? []).map(({ key }) => key);
}
