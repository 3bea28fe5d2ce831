// Runs two versions of a cell on the inputs that were found for either.
import { TRANSITION } from "../../project/contract/samples.js";
import type { NewExample } from "../../project/examples/spell.js";
import type { CellInCheckout } from "../checkout.js";
import { oddnessOf, plainerThan, shrink } from "../inputs/shrink.js";
import type { Trial } from "../inputs/trial.js";
import { keyFacet, outputOf } from "../probe/facets.js";
import { ProbeEnded, shown, type Answers } from "../probe/probe.js";
import type { Answer, Case } from "../probe/protocol.js";
import { behaveAlike, isComparable, writeAlike, type Terms } from "./alike.js";
import { Explorer, withExplorer } from "./explorer.js";
import { judgementOf } from "./faults.js";
import { describeAnswer } from "./repeat.js";
import { writesAmong, writingCalls } from "./writes.js";

/** What one version does with an input. */
export interface Reading {
  readonly words: string;
  /** Absent where it throws, or a resource had to fail: no example can say that. */
  readonly example?: NewExample;
}

export interface Disagreement extends Pick<Case, "input" | "fixture" | "failing"> {
  /** The input and its circumstances, for a worker or a person. */
  readonly shown: string;
  readonly readings: readonly [Reading, Reading];
}

interface Pair {
  readonly trial: Trial;
  readonly answers: readonly [Answer, Answer];
}

export interface Compared {
  readonly inputs: number;
  readonly difference?: Disagreement;
  /** Where a version hung, or ended its process, on an input that was found for the other. */
  readonly crash?: { readonly isFirst: boolean; readonly failure: ProbeEnded["failure"] };
}

/** Gives the plainest input on which they differ in something that the contract does not leave free. */
export function compareCells(first: CellInCheckout, second: CellInCheckout): Promise<Compared> {
  return withExplorer(first, (one) => withExplorer(second, (other) => compare(one(), other())));
}

async function compare(one: Explorer, other: Explorer): Promise<Compared> {
  const { cell } = one.subject;
  const sides = await Promise.all([one.explore(), other.explore()]);
  const repetitions = await Promise.all([one.repeat(), other.repeat()]);
  const tried = sides.flatMap(({ generated, failing }) => [...generated, ...failing]);
  const keyOf = ({ input, fixture, failing, contract }: Trial): string =>
    JSON.stringify([input, fixture, failing, contract.digest]);
  const trials = [...new Map(tried.map(({ trial }) => [keyOf(trial), trial])).values()];
  const terms = {
    cell,
    writes: writesAmong(cell, tried),
    varying: new Set(repetitions.flatMap(({ varying }) => [...varying])),
  };
  let crash: Compared["crash"];
  const answersOf = (side: Explorer, some: readonly Trial[]): Promise<Answers<Trial>> =>
    side.probe.call(some, "kept", side.budgetMs).catch((error: unknown) => {
      if (!(error instanceof ProbeEnded)) throw error;
      if (!crash?.isFirst) crash = { isFirst: side === one, failure: error.failure };
      return new Map<Trial, Answer>();
    });
  const pairsOf = async (some: readonly Trial[]): Promise<Pair[]> => {
    const [ours, theirs] = await Promise.all([answersOf(one, some), answersOf(other, some)]);
    return some.flatMap((trial): Pair[] => {
      const [a, b] = [ours.get(trial), theirs.get(trial)];
      return a && b && isComparable(a) && isComparable(b) ? [{ trial, answers: [a, b] }] : [];
    });
  };
  const differs = ({ trial, answers }: Pair): boolean => !behaveAlike(terms, trial, ...answers);

  const pairs = await pairsOf(trials);
  if (crash) return { inputs: 0, crash };
  const oddness = ({ trial }: Pair): number =>
    oddnessOf(trial.input, one.known) + (trial.failing === undefined ? 0 : 1000);
  const [found] = pairs.filter(differs).sort((a, b) => oddness(a) - oddness(b));
  if (!found) return { inputs: pairs.length };
  const pair = await shrink(found, {
    betterThan: (input) => plainerThan(input, one.known),
    firstShowing: async (some) => (await pairsOf(some)).find(differs),
  });
  const { input, fixture, failing } = pair.trial;
  const readings = [readingOf(terms, pair, 0), readingOf(terms, pair, 1)] as const;
  return {
    inputs: pairs.length,
    difference: { input, fixture, failing, shown: inWords(pair.trial), readings },
  };
}

function inWords({ input, fixture, failing }: Trial): string {
  return [
    shown(input),
    fixture === undefined ? "" : `, with the fakes in the fixture ${JSON.stringify(fixture)}`,
    failing === undefined ? "" : `, where ${failing} fails`,
  ].join("");
}

function readingOf(terms: Terms, { trial, answers }: Pair, side: 0 | 1): Reading {
  const answer = answers[side];
  const words = describeAnswer(answer, terms.writes);
  if (answer.ending !== "returned" || trial.failing !== undefined) return { words };
  const judgement = judgementOf(terms.cell, { trial, answer });
  const stated = Object.entries(outputOf(answer.result)).filter(
    ([key]) => key !== TRANSITION && !terms.varying.has(keyFacet(key)),
  );
  const calls = writingCalls(answer.calls, terms.writes).map(({ method, args }) => ({
    method,
    args,
  }));
  const hasOutcomes = trial.contract.routing.outcomes.length > 1;
  return {
    words,
    example: {
      input: trial.input,
      fixture: trial.fixture,
      transition: hasOutcomes && judgement.ok ? judgement.label : undefined,
      output: Object.fromEntries(stated),
      calls: writeAlike(terms, trial, ...answers) ? undefined : calls,
    },
  };
}
