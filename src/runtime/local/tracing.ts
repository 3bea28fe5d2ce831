import { abridged } from "../../schema/abridge.js";
import { maskedJson } from "../as-json.js";
import { messageOf } from "../data.js";
import { environmentVariable, nodeModule } from "../node.js";
import { Masker } from "../secrets/masker.js";
import { abridgedEntry } from "../steps/abridged-entry.js";
import type { Awaitable } from "../steps/engine.js";
import type { StepPlan } from "../steps/plan.js";
import { nameOf, type StepResult } from "../steps/result.js";
import type { Failure, RunResult, Span, Tracer } from "../types.js";

/** SpanStatusCode.ERROR, which the API fixes. */
const ERROR = 2;

// Spans carry names and outcomes, and of the data only what a failure's message quotes, with secrets masked.

export function inRunSpan(
  tracer: Tracer,
  workflow: string,
  work: () => Promise<RunResult>,
): Promise<RunResult> {
  const attributes = { "mycelium.workflow": workflow };
  return inSpan(tracer, `workflow ${workflow}`, attributes, work, (span, result) => {
    span.setAttribute("mycelium.run", result.id);
    if (result.status === "failed") markFailed(span, result.error);
  });
}

export function inStepSpan(
  tracer: Tracer,
  masker: Masker,
  { kind, place }: StepPlan,
  work: () => Awaitable<StepResult>,
): Promise<StepResult> {
  const attributes = { "mycelium.path": nameOf(place.path), "mycelium.id": place.id };
  return inSpan(tracer, `${kind} ${place.id ?? place.cell}`, attributes, work, (span, result) => {
    if (result.status === "failed") {
      markFailed(span, masker.learnFrom(result.failure).told(result.failure));
    }
    if (result.status !== "completed" || result.label === undefined) return;
    span.setAttribute("mycelium.label", result.label);
  });
}

/** The span is active meanwhile, so that what a cell does is traced within it. */
function inSpan<Result extends { status: string }>(
  tracer: Tracer,
  name: string,
  attributes: Record<string, string | undefined>,
  work: () => Awaitable<Result>,
  describe: (span: Span, result: Result) => void,
): Promise<Result> {
  const traced = async (span: Span): Promise<Result> => {
    try {
      const result = await work();
      span.setAttribute("mycelium.status", result.status);
      describe(span, result);
      return result;
    } catch (error) {
      span.setStatus({ code: ERROR });
      if (error instanceof Error) span.recordException(error);
      throw error;
    } finally {
      span.end();
    }
  };
  return tracer.startActiveSpan(name, { attributes }, traced) as Promise<Result>;
}

function markFailed(span: Span, { kind, message, cause }: Failure): void {
  span.setAttribute("error.type", kind);
  span.setStatus({ code: ERROR, message });
  if (cause instanceof Error) span.recordException(cause);
}

const TRACE_FILE_VARIABLE = "MYCELIUM_TRACE_FILE";
const MOST_BYTES_OF_A_VALUE = 100_000;

type JsonRun = Pick<RunResult, "data" | "trace"> & { error?: Failure };

export type RunListener = (result: RunResult, masker: Masker) => void;

/** Appends a line for each run that ends. Undefined where the environment names no file. */
export function traceFileWriter(workflow: string): RunListener | undefined {
  const file = environmentVariable(TRACE_FILE_VARIABLE);
  if (file === undefined) return undefined;
  return (result, masker) => {
    const { id, status, data, trace } = result;
    const error = result.status === "failed" ? result.error : undefined;
    const run = maskedJson({ workflow, id, status, error, data, trace }, masker) as JsonRun;
    const line = JSON.stringify({
      ...run,
      error: abridged(run.error, MOST_BYTES_OF_A_VALUE),
      data: abridged(run.data, MOST_BYTES_OF_A_VALUE),
      trace: run.trace.map((entry) => abridgedEntry(entry, MOST_BYTES_OF_A_VALUE, masker)),
    });
    try {
      // At once and in one write: a test runner may exit next, and its workers share the file.
      nodeModule("node:fs").appendFileSync(file, `${line}\n`, { mode: 0o600 });
    } catch (cause) {
      console.warn(`The run ${id} is not in ${TRACE_FILE_VARIABLE}: ${messageOf(cause)}`);
    }
  };
}
