// The search for inputs that reach all of a cell's code, under one contract. It is seeded.
import type { ProjectCell } from "../../project/cells.js";
import type { Contract } from "../../project/contract/contract.js";
import { examplesOf, sampleInputs, TRANSITION } from "../../project/contract/samples.js";
import type { JsonObject } from "../../schema/value.js";
import { outputIn } from "../probe/facets.js";
import type { Comparison } from "../probe/protocol.js";
import { proseOf, type KnownValues } from "./known-values.js";
import { partsOf, withPart } from "./parts.js";
import { isValidInput, trialOf, type Trial, type Tried } from "./trial.js";
import { InputVariator } from "./vary.js";

export const FEWEST_INPUTS = 1000;
const MOST_INPUTS = 4000;
const FIRST_ROUND = 30;
const ROUND = 200;
/** So many tries in a row that give nothing new and valid mean that nothing more will be found. */
const PATIENCE = 1500;

export class InputSearch {
  /** The inputs that took a new way through the code. */
  readonly notable = new Set<Trial>();
  private readonly seen = new Set<string>();
  private readonly features = new Set<number | string>();
  /** For each comparison, the input that came closest to making its two sides equal. */
  private readonly closest = new Map<
    number,
    { trial: Trial; comparison: Comparison; gap: number }
  >();
  private readonly leads = new Set<number>();
  private readonly variator: InputVariator;
  private readonly fixtures: (string | undefined)[];
  private readonly pool: Trial[] = [];
  private usualLength?: number;
  private count = 0;
  private isLearning = true;

  constructor(
    private readonly cell: ProjectCell,
    private readonly contract: Contract,
    private readonly known: KnownValues,
  ) {
    this.variator = new InputVariator(contract.step.cell.input, known);
    this.fixtures = [
      ...new Set([undefined, ...examplesOf(contract).map(({ fixture }) => fixture)]),
    ];
  }

  /** The next inputs to try. None once there are enough, and the last round taught nothing. */
  next(): Trial[] {
    if (this.count >= (this.isLearning ? MOST_INPUTS : FEWEST_INPUTS)) return [];
    this.isLearning = false;
    const trials = this.count === 0 ? this.seeds() : this.followLeads();
    const wanted = this.count === 0 ? FIRST_ROUND : ROUND;
    const pick = <T>(choices: readonly T[]): T => this.variator.pick(choices);
    const parents = [...this.notable, ...(this.count === 0 ? trials : [])];
    for (
      let misses = 0;
      trials.length < wanted && misses < PATIENCE && this.pool.length > 0;
      misses++
    ) {
      const parent = pick(
        parents.length > 0 && misses < 20 && pick([true, true, false]) ? parents : this.pool,
      );
      const fixture = pick([parent.fixture, parent.fixture, pick(this.fixtures)]);
      const trial = this.admit(this.variator.vary(parent.input), fixture);
      if (!trial) continue;
      trials.push(trial);
      misses = 0;
    }
    this.count += trials.length;
    return trials;
  }

  learn({ trial, answer }: Tried): void {
    const { features = [], comparisons = [], calls, ending } = answer;
    if (ending === "endless") return;
    // What the fakes answer is not traced, so a new kind of result or of call counts as a new way too.
    const output = outputIn(answer);
    const kind = [ending, ...Object.keys(output), JSON.stringify(output[TRANSITION])];
    const before = this.features.size;
    for (const feature of features) this.features.add(feature);
    for (const { method, hasResult } of calls) this.features.add(`${method} ${hasResult}`);
    this.features.add(kind.join());
    if (this.features.size > before) {
      this.notable.add(trial);
      this.isLearning = true;
    }
    for (const comparison of comparisons) {
      const [site, left, right] = comparison;
      const gap = typeof left === "number" ? Math.abs(left - Number(right)) : Infinity;
      const known = this.closest.get(site);
      // Another input that is as close may be the one that can go on from there.
      if (known && (gap > known.gap || (gap === known.gap && !this.notable.has(trial)))) continue;
      this.closest.set(site, { trial, comparison, gap });
      this.leads.add(site);
      this.isLearning ||= gap < (known?.gap ?? Infinity) / 2;
    }
  }

  private seeds(): Trial[] {
    const { contract, known } = this;
    const made = sampleInputs(contract, FIRST_ROUND);
    const realValues = contract.step.cell.input.entries.flatMap(({ key }) => {
      return (known.byKey.get(key) ?? []).slice(0, 1).map((value) => [key, value] as const);
    });
    const [ordinary = {}] = made;
    const real = [...known.received, Object.fromEntries(realValues)].map((input) => ({
      ...ordinary,
      ...input,
    }));
    const examples = examplesOf(contract);
    // One that breaks `given` is not tried, but a valid one may grow from it.
    this.pool.push(...made.map((input) => trialOf(this.cell, contract, { input })));
    return [
      ...examples.flatMap(({ input }) =>
        this.fixtures.flatMap((fixture) => this.admit(input, fixture) ?? []),
      ),
      ...[...real, ...made].flatMap((input) => this.admit(input) ?? []),
    ];
  }

  private followLeads(): Trial[] {
    const trials = [...this.leads].flatMap((site) => {
      const lead = this.closest.get(site);
      if (!lead) return [];
      const inputs = this.variator.toward(lead.trial.input, lead.comparison);
      return inputs.flatMap((input) => this.admit(input, lead.trial.fixture) ?? []);
    });
    this.leads.clear();
    return trials;
  }

  private admit(made: JsonObject, fixture?: string): Trial | undefined {
    let text = this.textIfNew(made, fixture);
    if (text === undefined) return undefined;
    const trial = trialOf(this.cell, this.contract, { input: made, fixture });
    const isShown = trial.input === made;
    if (!isShown) text = this.textIfNew(trial.input, fixture);
    if (text === undefined || !isValidInput(this.contract, trial.input, { text, isShown }))
      return undefined;
    // Growing from a large input would make all inputs large.
    if (text.length <= 2 * (this.usualLength ??= text.length + 400)) this.pool.push(trial);
    return trial;
  }

  /** Three in four of the inputs that are made have been made before. */
  private textIfNew(input: JsonObject, fixture?: string): string | undefined {
    const text = JSON.stringify([input, fixture]);
    const { size } = this.seen;
    return this.seen.add(text).size > size ? text : undefined;
  }
}

/** Where the contract says "100,000 lines" of a list named `lines`: an input with that many. */
export function largestInputOf(cell: ProjectCell, from: Trial): Trial | undefined {
  for (const [, written = "", noun = ""] of proseOf(cell).matchAll(
    /(\d{1,3}(?:[,_]?\d{3})) (\p{L}+)/gu,
  )) {
    const length = Number(written.replace(/\D/g, ""));
    const list = partsOf(from.input).find(({ key, value }) => key === noun && Array.isArray(value));
    if (!list || !Array.isArray(list.value) || list.value.length === 0) continue;
    const items = list.value;
    const input = withPart(
      from.input,
      list.path,
      Array.from({ length }, (_, at) => items[at % items.length] ?? null),
    );
    if (isValidInput(from.contract, input)) return { ...from, input, example: undefined };
  }
  return undefined;
}
