// The gate's end of the probe: one warm process that calls a cell by the thousand.
import {
  closeSync,
  fstatSync,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { deserialize } from "node:v8";
import type { Failure } from "../../journal/events.js";
import { outputSchemasOf } from "../../manifest/outcomes.js";
import { importClauseOf, placeOfCell } from "../../project/cell-code.js";
import { withImports } from "../../project/source/dependencies.js";
import { provides } from "../../project/source/resource-declarations.js";
import { importPath } from "../../project/surroundings.js";
import { anyOf } from "../../runtime/contract/shape.js";
import { DIALECTS } from "../../scaffold/test-dialects.js";
import { datePathsIn } from "../../schema/date-paths.js";
import { hasDates, withDates, withoutDates } from "../../schema/dates.js";
import { declaredPart } from "../../schema/declared.js";
import { literalOf } from "../../schema/literal.js";
import type { MapSchema } from "../../schema/schema.js";
import type { JsonObject } from "../../schema/value.js";
import { isValid } from "../../schema/zod.js";
import { wellFormed } from "../../syntax/words.js";
import { shippedFile } from "../../system/installation.js";
import { readText, replaceText } from "../../system/text-file.js";
import { codeIn, type CellInCheckout } from "../checkout.js";
import { temporaryNameFor, withFiles } from "../runners/temporary-files.js";
import { runTestFile, type TestRun } from "../runners/test-run.js";
import { withRoomForFakes, type Instrumented } from "./instrument.js";
import {
  REPORTS_FILE,
  requestFile,
  type Answer,
  type Batch,
  type Case,
  type Copy,
  type Report,
  type Request,
} from "./protocol.js";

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

interface Process {
  readonly folder: string;
  readonly stop: AbortController;
  readonly ended: Promise<unknown>;
  readonly ids: Map<Case, number>;
  readonly cases: Case[];
  run?: TestRun;
  error?: Error;
  requests: number;
  /** How many bytes of its reports have been read. */
  offset: number;
}

/**
 * Answers are carried out of the process and judged outside, out of the cell's reach. The process
 * is the project's own test runner, since its fakes may need that.
 */
export class Probe {
  /** The methods that the cell called after it had returned. */
  readonly lateCalls = new Map<Case, string>();
  private process?: Process;
  /** Made once, since a validator is compiled for each. */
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
    const process = await this.start();
    const known = process.cases.length;
    const idOf = (one: Case): number => {
      if (!process.ids.has(one)) process.ids.set(one, process.cases.push(one) - 1);
      return process.ids.get(one) ?? 0;
    };
    const batches = orders.map((order) => ({ ...order, cases: order.cases.map(idOf) }));
    const newCases = process.cases
      .slice(known)
      .map(({ input, params, fixture, error, failing }) => {
        return {
          input,
          dates: hasDates(this.input) ? datePathsIn(withDates(this.input, input)) : undefined,
          params,
          fixture,
          error,
          failing,
        };
      });
    const request: Request = { newCases, batches, ignored: [...ignored], withinMs };
    replaceText(join(process.folder, requestFile(process.requests++)), JSON.stringify(request));

    const answers: Answers<C>[] = [];
    let [batch, isDone] = [0, false];
    for await (const reports of this.reportsOf(process)) {
      for (const report of reports) {
        if (report.kind === "done") isDone = true;
        else if (report.kind === "late")
          this.lateCalls.set(process.cases[report.case] as C, report.method);
        else if (report.kind !== "loaded") {
          const ofBatch = (answers[report.batch] ??= new Map<C, Answer>());
          if (report.kind === "batch-done") batch = report.batch + 1;
          else ofBatch.set(process.cases[report.case] as C, this.answerIn(report));
        }
      }
      if (isDone) return answers;
    }
    const unanswered = orders[batch]?.cases.find((one) => !answers[batch]?.has(one));
    const summary = process.run ? "It ended the process, or never settled." : `It ${this.tooLong}.`;
    await this.close();
    const input = unanswered && shown(unanswered.input);
    throw new ProbeEnded({ summary, detail: process.run?.output, input }, batch, answers);
  }

  async close(): Promise<void> {
    const { process } = this;
    this.process = undefined;
    if (!process) return;
    process.stop.abort();
    await process.ended;
    rmSync(process.folder, { recursive: true, force: true });
  }

  /** The answer as a run would pass it on. What a run would refuse stays, so that it is refused here too. */
  private answerIn({ answer, serialized }: Report & { kind: "answer" }): Answer {
    const given: unknown =
      serialized === undefined ? answer.result : deserialize(Buffer.from(serialized, "base64"));
    const plain = withoutDates(this.output, given);
    const result = isValid(this.output, plain) ? declaredPart(this.declared, plain) : given;
    return result === answer.result ? answer : { ...answer, result };
  }

  private get tooLong(): string {
    return `did not end within ${this.subject.around.project.settings.testSeconds} s`;
  }

  private async start(): Promise<Process> {
    if (this.process) return this.process;
    const { subject, code } = this;
    const folder = mkdtempSync(join(tmpdir(), "mycelium-probe-"));
    writeFileSync(join(folder, REPORTS_FILE), "");
    const { source, test } = subject.cell.files;
    const { impl } = subject.cell;
    const [copy, plain, file] = [
      temporaryNameFor(source),
      temporaryNameFor(source),
      temporaryNameFor(test),
    ];
    // The cell's own file is not even loaded where that would open the real thing.
    const faked = impl?.fakes.length ? (withRoomForFakes(codeIn(subject), impl) ?? "") : undefined;
    const files = {
      ...(code && { [copy]: code.text }),
      ...(faked !== undefined && { [plain]: faked }),
      [file]: probeSource(subject, folder, code && copy, faked === undefined ? undefined : plain),
    };
    // The files go once they are loaded, so that the project's own commands never meet them.
    return withFiles(subject.folder, files, async () => {
      const stop = new AbortController();
      const signal = AbortSignal.any([subject.signal, stop.signal]);
      const ended = runTestFile({ ...subject, signal }, file, {
        isPatient: true,
        ours: [file],
      }).then(
        (run) => (process.run = run),
        (error: unknown) => (process.error = error as Error),
      );
      const process: Process = {
        folder,
        stop,
        ended,
        ids: new Map(),
        cases: [],
        requests: 0,
        offset: 0,
      };
      this.process = process;
      for await (const [first] of this.reportsOf(process))
        if (first?.kind === "loaded") return process;
      await this.close();
      const { output = "" } = process.run ?? {};
      const ending = process.run ? "ended the process" : this.tooLong;
      const summary = output === "" ? `Loading it ${ending}.` : "It does not load.";
      throw new ProbeEnded({ summary, detail: output });
    });
  }

  /** Ends where the process has, or where it has been silent for too long. */
  private async *reportsOf(process: Process): AsyncGenerator<Report[]> {
    const limitMs = this.subject.around.project.settings.testSeconds * 1000;
    const file = openSync(join(process.folder, REPORTS_FILE), "r");
    try {
      for (let heardAt = performance.now(); ;) {
        if (process.error) throw process.error;
        const silentMs = performance.now() - heardAt;
        const isOver = process.run !== undefined || silentMs > limitMs;
        const bytes = Buffer.allocUnsafe(fstatSync(file).size - process.offset);
        const read = bytes.subarray(0, readSync(file, bytes, 0, bytes.length, process.offset));
        const whole = read.lastIndexOf("\n") + 1;
        if (whole === 0 && isOver) return;
        if (whole > 0) {
          process.offset += whole;
          heardAt = performance.now();
          yield read
            .toString("utf8", 0, whole - 1)
            .split("\n")
            .map((line) => JSON.parse(line) as Report);
        }
        await delay(Math.min(1 + silentMs / 10, 20));
      }
    } finally {
      closeSync(file);
    }
  }
}

/** An expression for the exports of one of our programs, in a file that the gate writes. */
export function shippedProgram(name: "probe" | "scenarios"): string {
  const path = JSON.stringify(shippedFile(`dist/${name}.cjs`));
  return `createRequire(${path})(${path})`;
}

function probeSource(
  checkout: CellInCheckout,
  folder: string,
  copy?: string,
  plain?: string,
): string {
  const { cell, around } = checkout;
  const from = (file: string): string => importPath(around, cell.files.test, file);
  const hasFakes = cell.requires.some((name) => provides(around.fakes, name));
  const dialect = DIALECTS[around.runner];
  const subject = `{ ...${JSON.stringify({ folder, requires: cell.requires, call: cell.impl?.call, isSynchronous: cell.isSynchronous, hasFakesInFile: plain !== undefined })}, real, instantiate, fakes }`;
  const real = plain
    ? `{ instantiate as real } from ${from(plain)}`
    : `${importClauseOf(cell, "real")} from ${from(cell.files.source)}`;
  const what = cell.impl ? placeOfCell(cell) : "The cell's default export";
  const serve = `${shippedProgram("probe")}.serve(${subject})`;
  const isTest = needsRunner(checkout, hasFakes);
  return `// @ts-nocheck
import { createRequire } from "node:module";
${isTest ? dialect.imports.join("\n") : ""}
import ${real};
${copy ? `import { instantiate } from ${from(copy)};` : `const instantiate = ${plain ? "real" : "() => real"};`}
${hasFakes ? `import { fakes } from ${from(around.project.settings.paths.fakes)};` : "const fakes = {};"}
if (typeof real !== "function") throw new Error(${JSON.stringify(`${what} is not a function.`)});
${isTest ? dialect.patientTest(`() => ${serve}`) : serve}
`;
}

/** Node's runner slows every promise, so it is left out unless the fakes may have given it a hook. */
function needsRunner({ around, folder }: CellInCheckout, hasFakes: boolean): boolean {
  if (around.runner !== "node") return true;
  const fakes = hasFakes ? [join(folder, around.project.settings.paths.fakes)] : [];
  return withImports(fakes, { withTypes: false }).some((path) =>
    readText(path)?.includes("node:test"),
  );
}

const LONGEST_SHOWN = 4000;

/** An input as a message gives it. */
export function shown(input: JsonObject): string {
  const text = literalOf(input);
  return text.length > LONGEST_SHOWN ? `${wellFormed(text.slice(0, LONGEST_SHOWN))}\n[…]` : text;
}
