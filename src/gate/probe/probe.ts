// The gate's end of the probe: one warm process that calls a cell by the thousand.
import { deserialize } from "node:v8";
import type { Failure } from "../../journal/events.js";
import { outputSchemasOf } from "../../manifest/outcomes.js";
import { anyOf } from "../../runtime/contract/shape.js";
import { datePathsIn } from "../../schema/date-paths.js";
import { hasDates, withDates, withoutDates } from "../../schema/dates.js";
import { declaredPart } from "../../schema/declared.js";
import { literalOf } from "../../schema/literal.js";
import type { MapSchema } from "../../schema/schema.js";
import { isValid } from "../../schema/valid.js";
import type { JsonObject } from "../../schema/value.js";
import { wellFormed } from "../../syntax/words.js";
import type { CompiledModule } from "../../system/loader/compiled-modules.js";
import type { CellInCheckout } from "../checkout.js";
import type { Instrumented } from "./instrument.js";
import type { Answer, Batch, Case, Copy, Report, Request } from "./protocol.js";
import { spareHostsFor, startProbe, tooLongFor, type Started } from "./start.js";

/** The cell ended its process, or did not load, or did not answer in time. */
export class ProbeEnded extends Error {
  constructor(
    readonly failure: Omit<Failure, "check">,
    /** The batch that was under way. Absent where the cell did not load. */
    readonly batch?: number,
    /** The answers to each batch until then. */
    readonly answers: readonly Answers[] = [],
  ) {
    super(failure.summary);
  }
}

export type Order<C extends Case = Case> = Omit<Batch, "cases"> & { readonly cases: readonly C[] };

/** By case. A mutant's has only those on which it differs, and time may have run out for the last. */
export type Answers<C extends Case = Case> = Map<C, Answer>;

interface Session extends Started {
  /** Those that it has been sent, and the place of each. */
  readonly cases: Case[];
  readonly ids: Map<Case, number>;
}

/** Answers are carried out of the process and judged outside, out of the cell's reach. */
export class Probe {
  /** The methods that the cell called after it had returned. */
  readonly lateCalls = new Map<Case, string>();
  private session?: Session;
  /** Made once, since `isValid` prepares each schema that it meets. */
  private readonly input: MapSchema;
  private readonly output: MapSchema;
  private readonly declared: MapSchema;

  constructor(
    private readonly subject: CellInCheckout,
    /** Without it, every copy of the cell is the real one. */
    private readonly code?: Instrumented,
  ) {
    const cells = subject.cell.contracts.map(({ step }) => step.cell);
    this.input = anyOf(cells.map(({ input }) => input));
    this.output = anyOf(cells.flatMap(outputSchemasOf));
    this.declared = { ...this.output, open: "implied" };
  }

  async call<C extends Case>(
    cases: readonly C[],
    copy: Copy,
    withinMs?: number,
  ): Promise<Answers<C>> {
    if (cases.length === 0) return new Map();
    return (await this.run([{ cases, copy }], { withinMs }))[0] ?? new Map();
  }

  /** Gives the answers to each order that was begun in time. */
  async run<C extends Case>(
    orders: readonly Order<C>[],
    {
      ignored = [],
      withinMs = Number.MAX_SAFE_INTEGER,
    }: { ignored?: Iterable<string>; withinMs?: number } = {},
  ): Promise<Answers<C>[]> {
    const { process, cases, ids } = await this.start();
    const known = cases.length;
    const idOf = (one: Case): number => {
      if (!ids.has(one)) ids.set(one, cases.push(one) - 1);
      return ids.get(one) ?? 0;
    };
    const batches = orders.map((order) => ({ ...order, cases: order.cases.map(idOf) }));
    const newCases = cases.slice(known).map(({ input, params, fixture, error, failing }) => {
      const dates = hasDates(this.input) ? datePathsIn(withDates(this.input, input)) : undefined;
      return { input, dates, params, fixture, error, failing };
    });
    const request: Request = { kind: "calls", newCases, batches, ignored: [...ignored], withinMs };

    const answers: Answers<C>[] = [];
    let batch = 0;
    const isDone = await process.ask(request, this.subject.signal, (report) => {
      if (report.kind === "late") {
        this.lateCalls.set(cases[report.case] as C, report.method);
        return;
      }
      const ofBatch = (answers[report.batch] ??= new Map<C, Answer>());
      if (report.kind === "batch-done") batch = report.batch + 1;
      else ofBatch.set(cases[report.case] as C, this.answerIn(report));
    });
    if (isDone) return answers;
    const unanswered = orders[batch]?.cases.find((one) => !answers[batch]?.has(one));
    const { output } = process;
    const summary =
      output === undefined
        ? `It ${tooLongFor(this.subject)}.`
        : "It ended the process, or never settled.";
    await this.close();
    const input = unanswered && shown(unanswered.input);
    throw new ProbeEnded({ summary, detail: output, input }, batch, answers);
  }

  /** True where the probe is a host, and so can be asked `tellsApart`. */
  get triesTests(): boolean {
    return this.session?.isHost === true;
  }

  /** True where the first tests pass here, and the second fail. False says nothing. */
  async tellsApart(
    passing: readonly CompiledModule[],
    failing: readonly CompiledModule[],
  ): Promise<boolean> {
    // What tests change could not be told from what the cell or its fakes have.
    if (!(await this.isUndisturbed())) return false;
    const isTold =
      (await this.confirms({ kind: "tests", modules: passing, expected: "pass" })) &&
      (await this.isUndisturbed()) &&
      (await this.confirms({ kind: "tests", modules: failing, expected: "fail" }));
    // What tests have left behind must have no part in the cell's later answers.
    if (!(await this.isUndisturbed())) await this.close();
    return isTold;
  }

  /** Leaves the process to another cell, if this one has left no trace in it. */
  async handOn(): Promise<void> {
    const [spares, { session }] = [spareHostsFor(this.subject), this];
    if (!spares || !session?.isHost || session.process.isBusy) return;
    if (!(await this.isUndisturbed().catch(() => false))) return;
    this.session = undefined;
    spares.push(session.process);
  }

  async close(): Promise<void> {
    const { session } = this;
    this.session = undefined;
    await session?.process.close();
  }

  private isUndisturbed(): Promise<boolean> {
    return this.confirms({ kind: "look-around" });
  }

  private async confirms(request: Request): Promise<boolean> {
    const isWell = await this.session?.process.ask(request, this.subject.signal);
    if (isWell === undefined) await this.close();
    return isWell === true;
  }

  /** The answer as a run would pass it on. What a run would refuse stays, so that it is refused here too. */
  private answerIn({ answer, serialized }: Report & { kind: "answer" }): Answer {
    const given: unknown =
      serialized === undefined ? answer.result : deserialize(Buffer.from(serialized, "base64"));
    const plain = withoutDates(this.output, given);
    const result = isValid(this.output, plain) ? declaredPart(this.declared, plain) : given;
    return result === answer.result ? answer : { ...answer, result };
  }

  private async start(): Promise<Session> {
    if (this.session) return this.session;
    const started = await startProbe(this.subject, this.code);
    if ("failure" in started) throw new ProbeEnded(started.failure);
    return (this.session = { ...started, cases: [], ids: new Map() });
  }
}

const LONGEST_SHOWN = 4000;

/** An input as a message gives it. */
export function shown(input: JsonObject): string {
  const text = literalOf(input);
  return text.length > LONGEST_SHOWN ? `${wellFormed(text.slice(0, LONGEST_SHOWN))}\n[…]` : text;
}
