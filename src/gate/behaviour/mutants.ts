// Small changes to a passing cell, and which evidence catches each.
import { setImmediate as nextTurn } from "node:timers/promises";
import { oddnessOf } from "../inputs/shrink.js";
import { triedIn, type Trial, type Tried } from "../inputs/trial.js";
import { callsFacet, differingFacets, facetsOf, isKeyFacet, SELECTS } from "../probe/facets.js";
import type { Change } from "../probe/instrument.js";
import { ProbeEnded, type Answers } from "../probe/probe.js";
import { siteOf, type Answer } from "../probe/protocol.js";
import { Explorer, type Exploration } from "./explorer.js";
import { faultIn, type Fault } from "./faults.js";
import { valueVariantsOf, type Variant } from "./value-variants.js";

export interface Mutation {
  readonly caught: Readonly<Record<Fault["against"], number>>;
  /** Those that differ from the cell on some input, and that nothing catches. */
  readonly survivors: readonly Variant[];
  /** The inputs that they were tried on, the most realistic first. An example could be made of each. */
  readonly candidates: readonly Tried[];
  /** How many were not tried, for lack of time. */
  readonly untried: number;
}

const MOST_INPUTS_A_MUTANT = 300;
const MOST_DIFFERENCES = 30;

const runners = new WeakMap<Explorer, Promise<MutantRunner>>();

/** Runs mutants, and remembers where each differs from the cell. */
export class MutantRunner {
  private readonly differences = new Map<Change, Map<Trial, Answer>>();
  /** Those that ended the probe's process, or hung it. */
  private readonly fatal = new Set<Change>();

  private constructor(
    readonly explorer: Explorer,
    readonly exploration: Exploration,
    /** Reads, and whatever varies by itself. */
    readonly ignored: ReadonlySet<string>,
  ) {}

  /** One for each explorer, so that no mutant is run twice. */
  static of(explorer: Explorer): Promise<MutantRunner> {
    const runner = runners.get(explorer) ?? MutantRunner.make(explorer);
    runners.set(explorer, runner);
    return runner;
  }

  private static async make(explorer: Explorer): Promise<MutantRunner> {
    const [exploration, { varying }] = [await explorer.explore(), await explorer.repeat()];
    const methods = exploration.generated.flatMap(({ answer }) =>
      answer.calls.map(({ method }) => method),
    );
    const reads = [...new Set(methods)].filter((method) => !exploration.writes.has(method));
    const ignored = new Set([...varying, ...reads.map(callsFacet), SELECTS]);
    return new MutantRunner(explorer, exploration, ignored);
  }

  async judgeAll(): Promise<Mutation> {
    const { explorer, exploration } = this;
    const { cell } = explorer.subject;
    const deadline = performance.now() + explorer.budgetMs;
    const caught = { examples: 0, rules: 0, schema: 0 };
    const isCaught = (mutant: Change): boolean => {
      let fault: Fault | undefined;
      for (const tried of this.triedOn(mutant)) fault ??= faultIn(cell, tried, exploration.writes);
      const against = fault?.against ?? (this.fatal.has(mutant) ? "schema" : undefined);
      if (against) caught[against]++;
      return against !== undefined;
    };
    const all = explorer.code?.mutants ?? [];
    // Each time, this process does its own part while the probe runs the mutants.
    const [, candidates] = await Promise.all([
      this.run(all, () => exploration.examples, { deadline }),
      nextTurn().then(() => this.candidates()),
    ]);
    const left = all.filter((mutant) => !isCaught(mutant));

    const notable = new Set(exploration.notable);
    const ordered = [
      ...candidates.filter((one) => notable.has(one)),
      ...candidates.filter((one) => !notable.has(one)),
    ];
    const [tried, valueVariants] = await Promise.all([
      this.run(left, ({ site }) => firstToReach(site, ordered), {
        deadline,
        most: MOST_DIFFERENCES,
      }),
      nextTurn().then(() => valueVariantsOf(cell, exploration, candidates, this.ignored)),
    ]);
    const survivors = tried
      .filter((mutant) => !isCaught(mutant))
      .map((mutant) => this.variantOf(mutant))
      .filter((variant) => candidates.some((one) => variant.differsIn(one).length > 0));

    for (const { variant, against } of valueVariants) {
      if (against) caught[against]++;
      else survivors.push(variant);
    }
    return { caught, survivors, candidates, untried: left.length - tried.length };
  }

  /** Gives those that were run before the deadline. */
  async run(
    mutants: readonly Change[],
    inputsFor: (mutant: Change) => readonly { trial: Trial }[],
    { deadline = performance.now() + this.explorer.budgetMs, most = Number.MAX_SAFE_INTEGER } = {},
  ): Promise<Change[]> {
    const orders = mutants.map((mutant) => {
      const cases = this.fatal.has(mutant) ? [] : inputsFor(mutant).map(({ trial }) => trial);
      return { cases, copy: "kept", mutation: { mutant, most } } as const;
    });
    if (orders.every(({ cases }) => cases.length === 0)) return [...mutants];
    const keep = (answers: readonly Answers<Trial>[]): Change[] =>
      mutants.slice(0, answers.length).map((mutant, at) => {
        this.differences.set(
          mutant,
          new Map([...(this.differences.get(mutant) ?? []), ...(answers[at] ?? [])]),
        );
        return mutant;
      });
    try {
      const withinMs = deadline - performance.now();
      return keep(await this.explorer.probe.run(orders, { ignored: this.ignored, withinMs }));
    } catch (error) {
      if (!(error instanceof ProbeEnded) || error.batch === undefined) throw error;
      keep(error.answers as Answers<Trial>[]);
      const done = mutants.slice(0, error.batch + 1);
      for (const mutant of done.slice(-1)) this.fatal.add(mutant);
      return [
        ...done,
        ...(await this.run(mutants.slice(done.length), inputsFor, { deadline, most })),
      ];
    }
  }

  /** The mutant's answers, wherever they were not the cell's. */
  triedOn(mutant: Change): Tried[] {
    // A method that the mutant renamed was a resource's, and no list's.
    return triedIn(this.differences.get(mutant) ?? new Map()).filter(
      ({ answer }) => answer.missing === undefined,
    );
  }

  private variantOf(mutant: Change): Variant {
    return {
      id: `${mutant.site} ${mutant.to}`,
      mutant,
      differsIn: ({ trial, answer }) => {
        const other = this.differences.get(mutant)?.get(trial);
        if (!other || other.missing !== undefined) return [];
        // An example states the keys that are there, and cannot state that one is absent.
        const own = facetsOf(answer);
        return differingFacets(answer, other, this.ignored).filter(
          (facet) => own.has(facet) || !isKeyFacet(facet),
        );
      },
    };
  }

  private candidates(): Tried[] {
    const { known } = this.explorer;
    return this.exploration.generated
      .filter(({ answer }) => answer.ending === "returned")
      .map((tried) => ({
        tried,
        oddness: oddnessOf(tried.trial.input, known) + (tried.trial.fixture === undefined ? 0 : 1),
      }))
      .sort((one, other) => one.oddness - other.oddness)
      .map(({ tried }) => tried);
  }
}

function firstToReach(site: number, ordered: readonly Tried[]): Tried[] {
  const found: Tried[] = [];
  for (const tried of ordered) {
    if (tried.answer.features?.some((feature) => siteOf(feature) === site)) found.push(tried);
    if (found.length === MOST_INPUTS_A_MUTANT) break;
  }
  return found;
}
