import { outputKeysOf } from "../../manifest/predicate.js";
import type { ProjectCell } from "../../project/cells.js";
import { TRANSITION } from "../../project/contract/samples.js";
import { entryOf, listedValues, resolved } from "../../schema/parts.js";
import type { Tried } from "../inputs/trial.js";
import { callsFacet, facetsOf, keyFacet, outputIn } from "../probe/facets.js";
import type { Change } from "../probe/instrument.js";
import type { Exploration } from "./explorer.js";
import type { Fault } from "./faults.js";
import { writingCalls } from "./writes.js";

/** One way in which the cell could be different. */
export interface Variant {
  /** The same for as long as the cell's code is. */
  readonly id: string;
  /** Absent for one that only gives another value for a key, or other arguments to a write. */
  readonly mutant?: Change;
  /** The facets in which it would differ from the cell on this call. For a mutant, only where it was run. */
  differsIn(tried: Tried): readonly string[];
}

/**
 * Code may hold no operator and no number, and still be wrong. So each key of each outcome, and each
 * write, counts as one more thing that could be different.
 */
export function valueVariantsOf(
  cell: ProjectCell,
  { examples, writes }: Exploration,
  candidates: readonly Tried[],
  ignored: ReadonlySet<string>,
): { variant: Variant; against?: Fault["against"] }[] {
  const found = new Map<string, ReturnType<typeof valueVariantsOf>[number]>();
  for (const tried of firstOfEachKind([...examples, ...candidates], writes)) {
    const { trial, answer } = tried;
    const { routing, step } = trial.contract;
    const [outcome, keys] = [outcomeOf(tried), Object.keys(outputIn(answer))];
    const written = writingCalls(answer.calls, writes).map(({ method }) => method);
    const hasChoice = (key: string): boolean =>
      routing.outcomes.some(({ schema }) => {
        const entry = entryOf(schema, key);
        return entry && listedValues(resolved(entry.schema))?.length !== 1;
      });
    const isRuled = (key: string): boolean =>
      step.cell.ensures.some((rule) => outputKeysOf(rule).includes(key));
    const parts = [
      ...keys.filter(hasChoice).map((key) => {
        return {
          facet: keyFacet(key),
          isStated: Object.hasOwn(trial.example?.expected ?? {}, key),
          isRuled: isRuled(key),
        };
      }),
      ...written.map((method) => {
        return {
          facet: callsFacet(method),
          isStated: trial.example?.calls !== undefined,
          isRuled: false,
        };
      }),
    ];
    for (const { facet, isStated, isRuled } of parts.filter(({ facet }) => !ignored.has(facet))) {
      const id = `${cell.contracts.indexOf(trial.contract)} ${outcome} ${facet}`;
      if (found.has(id) && !isStated) continue;
      const differsIn = (other: Tried): string[] => {
        const isAlike = other.trial.contract === trial.contract && outcomeOf(other) === outcome;
        return isAlike && facetsOf(other.answer).has(facet) ? [facet] : [];
      };
      found.set(id, {
        variant: { id, differsIn },
        against: isStated ? "examples" : isRuled ? "rules" : undefined,
      });
    }
  }
  return [...found.values()];
}

/** Most answers are of a few kinds, and only an example adds to what the first of its kind gave. */
function firstOfEachKind(all: readonly Tried[], writes: ReadonlySet<string>): Tried[] {
  const kinds = new Set<string>();
  const contracts = [...new Set(all.map(({ trial }) => trial.contract))];
  return all.filter((tried) => {
    const { trial, answer } = tried;
    const keys = Object.keys(outputIn(answer)).join("\0");
    const written = writingCalls(answer.calls, writes).map(({ method }) => method);
    const kind = `${contracts.indexOf(trial.contract)} ${outcomeOf(tried)} ${keys}\n${written.join("\0")}`;
    const isFirst = !kinds.has(kind);
    kinds.add(kind);
    return isFirst || trial.example !== undefined;
  });
}

/** Empty where the cell does not name its outcome. */
function outcomeOf({ trial, answer }: Tried): string {
  const isNamed = trial.contract.routing.by === "transition";
  return isNamed ? JSON.stringify(outputIn(answer)[TRANSITION] ?? "") : "";
}
