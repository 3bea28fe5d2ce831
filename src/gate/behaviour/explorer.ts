// Calls a cell on many inputs, once, for all the checks that judge what it does.
import type { Failure } from "../../journal/events.js";
import type { ProjectCell } from "../../project/cells.js";
import { provides } from "../../project/source/resource-declarations.js";
import { childrenOf, listedValues, resolved } from "../../schema/parts.js";
import type { Schema } from "../../schema/schema.js";
import { toJson } from "../../schema/value.js";
import { counted, withCommas } from "../../syntax/words.js";
import { codeIn, type CellInCheckout } from "../checkout.js";
import { knownValuesFor, type KnownValues } from "../inputs/known-values.js";
import { partsOf } from "../inputs/parts.js";
import { FEWEST_INPUTS, InputSearch, largestInputOf } from "../inputs/search.js";
import { shrink, smallerThan } from "../inputs/shrink.js";
import { exampleTrialsOf, triedIn, type Trial, type Tried } from "../inputs/trial.js";
import { instrument, type Instrumented } from "../probe/instrument.js";
import { Probe, ProbeEnded, shown, type Answers } from "../probe/probe.js";
import { mayUseNetwork } from "../runners/confinement.js";
import { tidied } from "../runners/test-run.js";
import { faultIn } from "./faults.js";
import { repeatCalls, type Repetition } from "./repeat.js";
import { writesAmong } from "./writes.js";

export interface Exploration {
  /** The first fault that was found, on the smallest input. With one, the search ended there. */
  readonly failure?: Failure;
  readonly examples: readonly Tried[];
  /** Every generated input, with resources that work. */
  readonly generated: readonly Tried[];
  /** Those among them that did something new. */
  readonly notable: readonly Tried[];
  /** Some of those again, each with one method of a resource failing. */
  readonly failing: readonly Tried[];
  /** The methods that change something. */
  readonly writes: ReadonlySet<string>;
  readonly warnings: readonly string[];
}

const MOST_FAILING = 100;

export class Explorer {
  /** Absent where the cell could not be instrumented. */
  code?: Instrumented;
  probe: Probe;
  readonly known: KnownValues;
  /** True where each call may reach someone's server. The cell is then called a few dozen times, and has no mutants. */
  readonly isSparing: boolean;
  private exploration?: Promise<Exploration>;
  private repetition?: Promise<Repetition>;

  constructor(readonly subject: CellInCheckout) {
    const { cell } = subject;
    this.isSparing = mayUseNetwork(cell);
    this.code = this.isSparing
      ? undefined
      : instrument(codeIn(subject), choicesOf(cell), cell.impl);
    this.probe = new Probe(subject, this.code);
    this.known = knownValuesFor(subject);
  }

  /** How long one part of the work may take. A slow cell gets fewer calls, and a warning. */
  get budgetMs(): number {
    return this.subject.around.project.settings.testSeconds * 500;
  }

  explore(): Promise<Exploration> {
    return (this.exploration ??= this.search());
  }

  /** A search that is under way is waited for, since it could start another process. */
  async close(): Promise<void> {
    await this.exploration?.catch(() => undefined);
    await this.probe.close();
  }

  repeat(): Promise<Repetition> {
    return (this.repetition ??= this.explore().then(({ notable, generated }) => {
      const sample = [...notable.slice(0, 60), ...generated.slice(-40)];
      return repeatCalls(this.probe, this.isSparing ? sample.slice(0, 2) : sample, this.budgetMs);
    }));
  }

  private async search(): Promise<Exploration> {
    const { cell } = this.subject;
    const examples = triedIn(await this.load(exampleTrialsOf(cell)));
    const [generated, notable, failing]: [Tried[], Tried[], Tried[]] = [[], [], []];
    const warnings = this.code ? [] : [this.isSparing ? SPARED : UNTRACED];
    const writes = (): Set<string> => writesAmong(cell, [...examples, ...generated]);
    const ending = (failure?: Failure, known = writes()): Exploration => {
      return { failure, examples, generated, notable, failing, writes: known, warnings };
    };
    const [broken] = examples.flatMap((tried) => this.failureIn(tried) ?? []);
    if (broken) return ending(broken);

    const deadline = performance.now() + this.budgetMs;
    for (const contract of cell.contracts) {
      const search = new InputSearch(cell, contract, this.known);
      const before = generated.length;
      for (let trials = search.next(); trials.length > 0; trials = search.next()) {
        const round = triedIn(await this.probe.call(trials, "kept", deadline - performance.now()));
        const failure = await this.confirmedFaultIn(round);
        if (failure) return ending(failure);
        for (const tried of round) search.learn(tried);
        generated.push(...round);
        if (round.length < trials.length || this.isSparing) break;
      }
      notable.push(...generated.filter(({ trial }) => search.notable.has(trial)));
      warnings.push(...this.warningsOn(generated.slice(before), performance.now() > deadline));
    }
    failing.push(
      ...triedIn(await this.probe.call(failingTrialsOf(notable), "kept", this.budgetMs)),
    );
    const known = writes();
    return ending(
      examples.flatMap((tried) => this.failureIn(tried, known) ?? [])[0] ??
        (await this.confirmedFaultIn(failing)) ??
        (await this.faultAtSize(notable, generated)) ??
        this.lateCall(),
      known,
    );
  }

  /** A cell that loads is never refused because its instrumented copy does not. */
  private async load(examples: readonly Trial[]): Promise<Answers<Trial>> {
    try {
      return (await this.probe.run([{ cases: examples, copy: "real" }]))[0] ?? new Map();
    } catch (error) {
      const isUnloadable = error instanceof ProbeEnded && error.batch === undefined;
      if (!isUnloadable || !this.code || !error.failure.detail) throw error;
      this.code = undefined;
      this.probe = new Probe(this.subject);
      return this.load(examples);
    }
  }

  /** A refusal rests on the cell's own file alone. */
  private async confirmedFaultIn(round: readonly Tried[]): Promise<Failure | undefined> {
    const firstShowing = async (trials: Trial[]): Promise<Tried | undefined> => {
      const again = triedIn(await this.probe.call(trials, "real", this.budgetMs));
      return again.find((tried) => faultIn(this.subject.cell, tried));
    };
    const suspects = round.filter((tried) => faultIn(this.subject.cell, tried));
    const sizeOf = ({ input }: Trial): number => JSON.stringify(input).length;
    const found = await firstShowing(
      suspects.map(({ trial }) => trial).sort((one, other) => sizeOf(one) - sizeOf(other)),
    );
    return found && this.failureIn(await shrink(found, { betterThan: smallerThan, firstShowing }));
  }

  /** The trace ends a call after so many steps. Whether it would have ended is for the clock to say. */
  private async faultAtSize(
    notable: readonly Tried[],
    generated: readonly Tried[],
  ): Promise<Failure | undefined> {
    const { cell } = this.subject;
    const isSmall = ({ input }: Trial): boolean =>
      partsOf(input).every(
        ({ value }) =>
          Math.abs(Array.isArray(value) ? value.length * 100 : Number(value) || 0) <= 1000,
      );
    const endless = generated.filter(
      ({ trial, answer }) => answer.ending === "endless" && isSmall(trial),
    );
    const largest = notable.slice(0, 3).flatMap(({ trial }) => largestInputOf(cell, trial) ?? []);
    const trials = [...endless.slice(0, 3).map(({ trial }) => trial), ...largest.slice(0, 1)];
    return triedIn(await this.probe.call(trials, "real")).flatMap(
      (tried) => this.failureIn(tried) ?? [],
    )[0];
  }

  private lateCall(): Failure | undefined {
    const [[trial, method] = []] = this.probe.lateCalls;
    if (!trial) return undefined;
    const summary = `It calls ${method} after it has returned: await all that it starts.`;
    return { check: "pending", summary, input: shown(trial.input) };
  }

  private failureIn(tried: Tried, writes?: ReadonlySet<string>): Failure | undefined {
    const { cell, folder } = this.subject;
    const fault = faultIn(cell, tried, writes);
    if (!fault) return undefined;
    const { check, summary, detail, output } = fault;
    const ours = /^.*(\.mycelium-|probe(-host)?\.cjs).*\n/gm;
    const plain = detail && tidied(`${detail}\n`.replace(ours, ""), folder);
    return { check, summary, detail: plain, output, input: shown(tried.trial.input) };
  }

  private warningsOn(tried: readonly Tried[], isLate: boolean): string[] {
    const { cell, around } = this.subject;
    const count = counted(tried.length, "input");
    const thrown = tried.filter(({ answer }) => answer.ending === "threw");
    const missing = thrown.flatMap(({ answer }) => answer.missing ?? []);
    const unfaked = missing.find((name) => provides(around.fakes, name.replace(/\..*/, "")));
    const endless = tried.filter(({ answer }) => answer.ending === "endless").length;
    const failed = thrown.filter(({ answer }) => answer.resourceFailed).length;
    const isMostly = (part: number): boolean => part > 0.9 * tried.length;
    const isNarrow =
      !this.isSparing &&
      tried.length < FEWEST_INPUTS / 10 &&
      cell.contracts.some(({ step }) => step.cell.given.length > 0);
    return [
      isLate &&
        tried.length < FEWEST_INPUTS &&
        (cell.requires.length > 0
          ? `It is slow, or its fakes are, so it was tried on only ${count}. Each call makes the fakes anew, so open a database once and only refill it there, or raise "testSeconds".`
          : `It is slow, so it was tried on only ${count}. Raise "testSeconds" for more.`),
      !isLate &&
        isNarrow &&
        `Only ${count} could be found for which "given" holds. More examples would help.`,
      endless > tried.length / 2 &&
        `It takes so many steps that ${withCommas(endless)} of ${count} were given up.`,
      missing.length === 0 &&
        isMostly(thrown.length) &&
        `It throws on ${withCommas(thrown.length)} of ${count}, ${isMostly(failed) ? "since a fake does" : "which its contract allows"}. Nothing vouches for that.`,
      unfaked !== undefined &&
        `The fakes lack ${unfaked}, so the gate cannot see what follows a call of it.`,
    ].filter((warning) => typeof warning === "string");
  }
}

const SPARED =
  "It may use the network, so it was tried on only a few inputs, and has no mutants. With the network behind a resource, it would get them all.";
const UNTRACED =
  "Its code could not be traced, so its inputs were not guided and it has no mutants. Declare the default export in the cell's own file.";

function failingTrialsOf(notable: readonly Tried[]): Trial[] {
  return notable
    .flatMap(({ trial, answer }) => {
      const methods = new Set(
        answer.calls.flatMap(({ method, isAsync }) => (isAsync ? method : [])),
      );
      return [...methods].map((failing) => ({ ...trial, failing }));
    })
    .slice(0, MOST_FAILING);
}

/** For each text of an enum among the outputs, and each outcome's name, the next one. */
function choicesOf({ contracts }: ProjectCell): Map<string, string> {
  const schemas = new Set<Schema>(
    contracts.flatMap(({ routing }) => routing.outcomes.map(({ schema }) => schema)),
  );
  for (const schema of schemas)
    for (const child of childrenOf(resolved(schema))) schemas.add(child);
  const enums = [...schemas].map((schema) => {
    const plain = resolved(schema);
    const members = plain.kind === "or" ? plain.members.map(resolved) : [plain];
    return members.flatMap((member) => listedValues(member) ?? []).map(toJson);
  });
  const labels = contracts.map(({ routing }) => routing.outcomes.map(({ label }) => label));
  const lists = [...enums, ...labels].map((values) =>
    values.filter((value) => typeof value === "string"),
  );
  return new Map(
    lists
      .filter(({ length }) => length > 1)
      .flatMap((texts) => texts.map((text, at) => [text, texts[(at + 1) % texts.length] ?? text])),
  );
}

/** Lends an explorer, whose process starts only if it is asked for. */
export async function withExplorer<T>(
  subject: CellInCheckout,
  work: (explorer: () => Explorer) => Promise<T>,
): Promise<T> {
  let explorer: Explorer | undefined;
  const over = new AbortController();
  const signal = AbortSignal.any([subject.signal, over.signal]);
  try {
    return await work(() => (explorer ??= new Explorer({ ...subject, signal })));
  } finally {
    await explorer?.probe.handOn();
    over.abort();
    await explorer?.close();
  }
}
