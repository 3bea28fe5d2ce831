// Calls a cell again on the same inputs, to see what it does not do the same way twice.
import { listed } from "../../syntax/words.js";
import type { Trial, Tried } from "../inputs/trial.js";
import { differingFacets, outputOf } from "../probe/facets.js";
import type { Probe } from "../probe/probe.js";
import type { Answer } from "../probe/protocol.js";
import { printCall, writingCalls } from "./writes.js";

export interface Difference {
  readonly trial: Trial;
  readonly answers: readonly [Answer, Answer];
}

export interface Repetition {
  /** Where a copy that has been called before differs from one that has not. */
  readonly kept?: Difference;
  /** Where even two new copies differ, as on a clock or a random id. */
  readonly unsteady?: Difference;
  /** The facets in which they do. No example can state those, and no comparison counts them. */
  readonly varying: ReadonlySet<string>;
}

export async function repeatCalls(
  probe: Probe,
  earlier: readonly Tried[],
  withinMs: number,
): Promise<Repetition> {
  const sample = [...new Set(earlier)].filter(({ answer }) => answer.ending !== "endless");
  const copies = ["fresh", "kept", "fresh", "later"] as const;
  const orders = sample.flatMap(({ trial }) => copies.map((copy) => ({ cases: [trial], copy })));
  const answers = await probe.run(orders, { withinMs });
  const rows = sample.flatMap(({ trial, answer: first }, at) => {
    const [fresh, kept, again, later] = copies.map((_, step) =>
      answers[at * copies.length + step]?.get(trial),
    );
    if (!fresh || !kept || !again || !later) return [];
    // A cache of pure results may spare a kept copy the steps at which a new one is given up.
    return fresh.ending === "endless" ? [] : { trial, first, fresh, kept, again, later };
  });

  const varying = new Set<string>();
  let unsteady: Difference | undefined;
  for (const { trial, fresh, again, later } of rows) {
    for (const other of [again, later]) {
      const facets = differingFacets(fresh, other, varying);
      if (facets.length > 0) unsteady ??= { trial, answers: [fresh, other] };
      for (const facet of facets) varying.add(facet);
    }
  }
  const odd = rows.find(({ fresh, kept }) => differingFacets(fresh, kept, varying).length > 0);
  // Fakes that share their rows between calls have moved on since the first answer.
  for (const { first, fresh } of rows) {
    for (const facet of differingFacets(first, fresh, varying)) varying.add(facet);
  }
  return { kept: odd && { trial: odd.trial, answers: [odd.fresh, odd.kept] }, unsteady, varying };
}

/** What a cell did, for a message. With `writes`, the methods that change something, its reads are left out. */
export function describeAnswer(
  { ending, result, message = "", calls }: Answer,
  writes?: ReadonlySet<string>,
): string {
  const made = (writes ? writingCalls(calls, writes) : calls).map(printCall);
  const end =
    ending === "returned"
      ? `returns ${JSON.stringify(outputOf(result))}`
      : `throws ${message.split("\n")[0]}`;
  return made.length > 0 ? `${end}, and calls ${listed(made)}` : end;
}
