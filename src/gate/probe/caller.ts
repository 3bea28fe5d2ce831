// Calls one cell, in the probe's own process, and reports its answers.
import { setTimeout as delay } from "node:timers/promises";
import { inspect, types } from "node:util";
import { serialize } from "node:v8";
import { callPlainly, type CallShape } from "../../manifest/plain-call.js";
import { reviveDates } from "../../schema/date-paths.js";
import type { JsonObject } from "../../schema/value.js";
import { differingFacets, exactCopy } from "./facets.js";
import { GIVEN_UP, orGiveUp } from "./patience.js";
import type { Answer, Batch, Calls, Case, Copy, Mutant, Report } from "./protocol.js";
import { ResourceWatch, unwatched } from "./resource-watch.js";
import { Tracer } from "./tracer.js";

type Resources = Record<string, unknown>;
type Cell = (resources: Resources, data: JsonObject, context: { signal: AbortSignal }) => unknown;
/** Runs a module anew, and gives its function. */
type Instantiate = (tracer?: Tracer, fakes?: Resources) => Cell | Promise<Cell>;

export interface Subject {
  /** With `hasFakesInFile`, what makes it. */
  readonly real: Cell | Instantiate;
  /** Of the instrumented module. */
  readonly instantiate: Instantiate;
  readonly call?: CallShape;
  readonly isSynchronous: boolean;
  readonly hasFakesInFile: boolean;
  readonly requires: readonly string[];
  readonly fakes: Record<string, ((fixture?: string) => unknown) | undefined>;
}

interface Instance {
  readonly cell: Cell;
  readonly tracer?: Tracer;
  /** The sites that ran as the module loaded. Every call depends on them. */
  readonly loading?: readonly number[];
}

const MOST_STEPS = { aCall: 30_000, toLoadAMutant: 3_000_000 };
const NO_WAITING =
  "It returns a promise, but a helper that needs no resource is called without waiting.";
const LATER_MS = 400.4567 * 86_400_000;

export class Caller {
  /** As text, so that each call gets a copy of its own. */
  private readonly cases: string[] = [];
  private readonly ownAnswers = new Map<number, Answer>();
  private kept?: Instance;

  constructor(
    private readonly subject: Subject,
    private readonly report: (report: Report) => void,
  ) {}

  async answer({ newCases, batches, ignored, withinMs }: Calls): Promise<void> {
    for (const one of newCases) this.cases.push(JSON.stringify(one));
    const deadline = performance.now() + withinMs;
    const unseen = new Set(ignored);
    for (const [index, batch] of batches.entries()) {
      await this.answerBatch(batch, index, unseen, deadline);
      if (performance.now() > deadline) break;
      this.report({ kind: "batch-done", batch: index });
    }
    // For a timer that a cell has left behind.
    if (this.subject.requires.length > 0) await delay(1);
  }

  private async answerBatch(
    { cases, copy, mutation }: Batch,
    index: number,
    ignored: ReadonlySet<string>,
    deadline: number,
  ): Promise<void> {
    const mutated = mutation && (await this.load(mutation.mutant));
    let left = mutation?.most ?? Infinity;
    for (const id of cases) {
      if (left === 0 || performance.now() > deadline) return;
      if (!mutated) {
        this.reportAnswer(index, id, await this.callCopy(copy, id));
        continue;
      }
      const own = this.ownAnswers.get(id) ?? (await this.callCopy("kept", id));
      const answer = await this.call(mutated, id, true);
      if (!answer.pending && differingFacets(own, answer, ignored).length === 0) continue;
      left = answer.ending === "endless" ? 0 : left - 1;
      this.reportAnswer(index, id, answer);
    }
  }

  private async callCopy(copy: Copy, id: number): Promise<Answer> {
    const { real, hasFakesInFile } = this.subject;
    if (copy === "real") {
      const cell = hasFakesInFile
        ? this.madeForEachCall(real as Instantiate)
        : this.asCell(real as Cell);
      return this.call({ cell }, id);
    }
    if (copy === "fresh") return this.call(await this.load(), id);
    if (copy === "later") return withClockAhead(async () => this.call(await this.load(), id));
    const answer = await this.call((this.kept ??= await this.load()), id);
    this.ownAnswers.set(id, answer);
    return answer;
  }

  private async load(mutant?: Mutant): Promise<Instance> {
    const tracer = new Tracer(mutant);
    if (mutant) tracer.mostSteps = MOST_STEPS.toLoadAMutant;
    try {
      const { instantiate, hasFakesInFile } = this.subject;
      const cell = hasFakesInFile
        ? this.madeForEachCall(instantiate, tracer)
        : this.asCell(await instantiate(tracer));
      tracer.mostSteps = MOST_STEPS.aCall;
      return { cell, tracer, loading: tracer.take().features };
    } catch (error) {
      return {
        tracer,
        cell() {
          throw error;
        },
      };
    }
  }

  private asCell(code: Cell): Cell {
    const { call, isSynchronous } = this.subject;
    if (!call) return code;
    return (...args) => {
      const result = callPlainly(code, call, args);
      if (isSynchronous && types.isPromise(result)) throw new Error(NO_WAITING);
      return result;
    };
  }

  /** A file may use what it imports as it loads, to prepare a statement say, and each call has fresh fakes. */
  private madeForEachCall(instantiate: Instantiate, tracer?: Tracer): Cell {
    return async (...args) => this.asCell(await instantiate(tracer, args[0]))(...args);
  }

  private async call(
    { cell, tracer, loading = [] }: Instance,
    id: number,
    isMutant = false,
  ): Promise<Answer> {
    const { input, dates, params, fixture, error, failing } = JSON.parse(
      this.cases[id] ?? "",
    ) as Case;
    const watch = new ResourceWatch(failing);
    let end: Pick<Answer, "ending" | "result" | "message" | "pending">;
    try {
      const resources = await this.resourcesFor(fixture, watch);
      const given = cell(resources, reviveDates(input, dates), contextOf(params, error));
      const result = await (isMutant ? orGiveUp(given) : given);
      const { pending } = watch;
      end =
        result === GIVEN_UP
          ? { ending: "endless", pending }
          : { ending: "returned", pending, result: unwatched(result) };
    } catch (thrown) {
      end = { ending: "threw", message: describeThrown(thrown) };
    }
    if (tracer?.isExhausted) end = { ending: "endless" };
    if (!isMutant && end.ending === "returned" && !watch.hasFailed) {
      watch.onLateCall = (method) => this.report({ kind: "late", case: id, method });
    }
    const { features = [], comparisons } = tracer?.take() ?? {};
    const { calls, hasFailed: resourceFailed } = watch;
    // What a fake lacks explains only the error of using something undefined.
    const missing = end.message?.startsWith("TypeError") ? watch.missing : undefined;
    // Spelt out, since a spread costs more than most cells do.
    const { ending, result, message, pending } = end;
    return {
      ending,
      result,
      message,
      pending,
      features: loading.concat(features),
      comparisons,
      calls: calls.slice(),
      resourceFailed,
      missing,
    };
  }

  private async resourcesFor(
    fixture: string | undefined,
    watch: ResourceWatch,
  ): Promise<Resources> {
    const { requires, fakes } = this.subject;
    const entries = [];
    watch.hasFailed = true;
    for (const name of requires) {
      if (fakes[name]) entries.push([name, watch.watched(name, await fakes[name](fixture))]);
      else watch.missing = name;
    }
    watch.hasFailed = false;
    return Object.fromEntries(entries) as Resources;
  }

  private reportAnswer(batch: number, id: number, answer: Answer): void {
    try {
      const { result } = answer;
      if (result === undefined || exactCopy(result) !== undefined) {
        this.report({ kind: "answer", batch, case: id, answer });
        return;
      }
      const serialized = serialize(result).toString("base64");
      this.report({
        kind: "answer",
        batch,
        case: id,
        answer: { ...answer, result: undefined },
        serialized,
      });
    } catch (error) {
      const message = (error as Error).message;
      const plain = { ...answer, ending: "not-data", result: undefined, message } as const;
      this.report({ kind: "answer", batch, case: id, answer: plain });
    }
  }
}

/** A signal is slow to make, and few cells ask for theirs. */
function contextOf(
  params: Case["params"],
  error: Case["error"],
): { signal: AbortSignal } & Pick<Case, "params" | "error"> {
  let signal: AbortSignal | undefined;
  return {
    get signal() {
      return (signal ??= new AbortController().signal);
    },
    set signal(other) {
      signal = other;
    },
    params,
    error,
  };
}

/** With its cause, in which a client such as drizzle keeps the database's own words. */
function describeThrown(thrown: unknown): string {
  if (!types.isNativeError(thrown)) return inspect(thrown);
  const { stack, message, cause } = thrown;
  return (stack ?? message) + (types.isNativeError(cause) ? `\nCaused by ${String(cause)}` : "");
}

/** Shows which of a cell's results hang on the real clock, through shared code or a fake. */
async function withClockAhead<T>(work: () => Promise<T>): Promise<T> {
  const Real = Date;
  const now = (): number => Math.round(Real.now() + LATER_MS);
  globalThis.Date = new Proxy(Real, {
    construct: (_, args, kind) =>
      Reflect.construct(Real, args.length > 0 ? args : [now()], kind) as object,
    get: (_, key): unknown => (key === "now" ? now : Reflect.get(Real, key)),
  });
  return work().finally(() => (globalThis.Date = Real));
}
