// The process in which `run`, `resume` and `replay` load a project's code. See launch.ts for its other end.
import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { inputsOfResume, type Inputs } from "../graph/visits.js";
import { START } from "../manifest/workflow.js";
import { openProject, type Project } from "../project/project.js";
import { asJson, maskedInputs, maskedJson } from "../runtime/as-json.js";
import { Layer, messageOf, own } from "../runtime/data.js";
import { CompileError, ResumeError } from "../runtime/errors.js";
import type { Observers } from "../runtime/local/engine.js";
import { Runner } from "../runtime/local/runner.js";
import { prepare } from "../runtime/prepare.js";
import { Masker } from "../runtime/secrets/masker.js";
import { secretsOf } from "../runtime/secrets/workflow-secrets.js";
import { admitInput } from "../runtime/steps/input.js";
import type { Plan } from "../runtime/steps/plan.js";
import type { CellResult, Failure, RunResult } from "../runtime/types.js";
import { abridged } from "../schema/abridge.js";
import { jsonEquals } from "../schema/json-equality.js";
import { Refusal } from "../system/refusal.js";
import { abridgedReport, MOST_BYTES } from "./abridge.js";
import { CallLog } from "./calls.js";
import { loadSupplies } from "./code.js";
import { refusalOf, storeOf } from "./halted-runs.js";
import { keepAsResumed, keepInputs, record } from "./history.js";
import type { FromHost, HostRequest, RunReport, RunRequest, ToHost } from "./messages.js";
import { replayCall } from "./replay.js";

type Answer = FromHost["mycelium"];

/** How long cells get to stop, and resources to close. */
const GRACE_MS = 2000;

const exit = process.exit.bind(process);
const stop = new AbortController();
let isRunning = false;
/** Knows the secrets of the one run or call that this process makes. */
let masker = new Masker(secretsOf(undefined));

process.on("message", (message: ToHost) => {
  if ("cancel" in message) {
    stop.abort();
    return;
  }
  guardProcess();
  perform(message.request).then(answer, (error: unknown) => answerWithFault(messageOf(error)));
});

/** Whatever would end this process, or leave it with nothing to do, ends the run in good order. */
function guardProcess(): void {
  const abandon = (why: string, cause?: unknown): void => {
    if (!isRunning || stop.signal.aborted) answerWithFault(`The run was abandoned: ${why}.`);
    else
      stop.abort(Object.assign(new Error(why), cause instanceof Error && { stack: cause.stack }));
  };
  process.exit = (status) => {
    throw new Error(`process.exit(${status ?? ""}) was called, which a cell may not do`);
  };
  process.on("uncaughtException", (error) =>
    abandon(`nothing caught "${messageOf(error)}"`, error),
  );
  process.on("beforeExit", () => {
    abandon("it awaits a promise that nothing is left to settle");
    // Keeps the process alive until the abort has had its effect.
    setImmediate(() => undefined);
  });
  process.channel?.unref();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort());
  process.on("disconnect", () => {
    stop.abort();
    setTimeout(exit, 2 * GRACE_MS, 1).unref();
  });
}

async function perform(request: HostRequest): Promise<Answer> {
  const project = openProject(request.root);
  const workflow = project.catalog.workflowIn(request.file);
  if (!workflow) throw new Error(`${request.file} no longer holds a workflow.`);
  const plan = prepare(workflow, project.catalog);
  masker = new Masker(plan.secrets).learn(secretsInEnvironment());
  maskWhatIsPrinted();
  try {
    if ("replay" in request) {
      masker.learn(request.replay.call.input);
      const result = await replayCall(project, plan, request.replay, stop.signal);
      return { report: jsonOf(result, request.root) };
    }
    return { report: reportOf(plan, await run(project, plan, request), request.root) };
  } catch (error) {
    const refusal = error instanceof ResumeError ? refusalOf(error) : error;
    if (refusal instanceof Refusal) return { refusal: refusal.code, message: refusal.message };
    if (!(error instanceof CompileError)) throw error;
    return { refusal: "cannot-run", message: explain(error, project.settings.paths.resources) };
  }
}

/** A resource's error may quote one. A path, as in PWD, and a short setting are none. */
function secretsInEnvironment(): object {
  const mayBeSecret = (value = ""): boolean => value.length >= 8 && !isAbsolute(value);
  return Object.fromEntries(Object.entries(process.env).filter(([, value]) => mayBeSecret(value)));
}

/** What cells print goes on into logs, and to the model that asked for the run. */
function maskWhatIsPrinted(): void {
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream) as (...args: unknown[]) => boolean;
    stream.write = (text: unknown, ...rest: unknown[]) =>
      write(typeof text === "string" ? masker.message(text) : text, ...rest);
  }
}

async function run(
  project: Project,
  plan: Plan,
  { id, input, isResume, at, outdated }: RunRequest,
): Promise<RunResult> {
  const calls = new CallLog();
  const onCall: Observers["onCall"] = (step, given, { error }) => calls.add(step, given, error);
  const supplies = await loadSupplies(project, plan);
  let inputs: Inputs = isResume ? {} : { [START]: admitInput(plan, input).data };
  const onResume: Observers["onResume"] = (trace, given) => {
    inputs = inputsOfResume(trace, given);
    try {
      keepAsResumed(project.root, id, plan.workflow.id);
    } catch (error) {
      console.error(`This resume is not in the history: ${messageOf(error)}`);
    }
  };
  const runner = new Runner(plan, supplies, storeOf(project.root), { onCall, onResume, masker });
  try {
    const options = { signal: stop.signal, graceMs: GRACE_MS };
    isRunning = true;
    const result = await (isResume
      ? runner.resume(id, input, { ...options, at, outdated })
      : runner.runAs(id, input, options));
    try {
      const masked = calls.after(result).map((call) => masker.learnFrom(call).told(call));
      record(project.root, result.id, runner.id, masked);
      keepInputs(project.root, result.id, maskedInputs(inputs, masker, MOST_BYTES.report));
    } catch (error) {
      console.error(`This run cannot be replayed: ${messageOf(error)}`);
    }
    return result;
  } finally {
    await closeInTime(runner);
  }
}

function explain({ problems, message }: CompileError, resourcesFile: string): string {
  const exports = ["resource", "function"]
    .filter((kind) => problems.some((problem) => problem.kind === kind))
    .map((kind) => `"${kind}s"`);
  if (exports.length === 0) return message;
  return `${message}\nCorrect the export ${exports.join(" and ")} of ${resourcesFile}.`;
}

/** The run's result stands, whatever becomes of the resources that outlive it. */
async function closeInTime(runner: Runner): Promise<void> {
  const late = new Promise<never>((_resolve, reject) => {
    setTimeout(reject, GRACE_MS, new Error(`A resource did not close in ${GRACE_MS} ms.`));
  });
  await Promise.race([runner.close(), late]).catch((error: unknown) => {
    console.error(messageOf(error));
  });
}

function answerWithFault(message: string): void {
  answer({ fault: abridged(masker.message(message), MOST_BYTES.shown) });
}

/** Exits once all is written, whatever handles the project's code has left open. */
function answer(mycelium: Answer): void {
  process.channel?.ref();
  const written = [process.stdout, process.stderr].map((stream) => {
    return new Promise((resolve) => stream.write("", resolve));
  });
  const sent = new Promise((resolve) => process.send?.({ mycelium } satisfies FromHost, resolve));
  void Promise.all([...written, sent]).then(() => exit(0));
}

/** Its `data` is whole, since a script may need all of it. */
function reportOf(plan: Plan, result: RunResult, root: string): object {
  const { data, ...rest } = jsonOf(result, root) as RunReport;
  const report = { ...abridgedReport({ ...rest, data: {} }, MOST_BYTES.report), data };
  const output = result.exit === undefined ? plan.output : plan.outcomes.get(result.exit);
  if (result.status !== "completed" || !output) return report;
  const declared = Object.entries(output.read(new Layer(result.data)).data);
  const hidden = declared.filter(([key, value]) => !jsonEquals(value, own(data, key)));
  return { ...report, output: asJson(Object.fromEntries(hidden)) };
}

/** A result as JSON. What JSON cannot hold, such as a bigint under `:any`, is put in words. */
function jsonOf(result: RunResult | CellResult, root: string): unknown {
  if (result.status !== "failed") return maskedJson(result, masker);
  const error = masker.learnFrom(result.error).told(result.error);
  return maskedJson({ ...result, error: failureOf(error, root) }, masker);
}

/** What was thrown gives way to the frames of the project's own code. */
function failureOf({ cause, ...failure }: Failure, root: string): object {
  const isEarlierFailure = failure.kind === "error-edge" && cause !== undefined;
  if (isEarlierFailure) return { ...failure, cause: failureOf(cause as Failure, root) };
  return { ...failure, stack: framesOf(cause, root) };
}

function framesOf(thrown: unknown, root: string): string[] | undefined {
  if (!(thrown instanceof Error)) return undefined;
  const prefixes = [`${pathToFileURL(root).href}/`, root + sep];
  return (thrown.stack ?? "")
    .split("\n")
    .filter((line) => /^\s+at /.test(line) && !line.includes("node_modules"))
    .flatMap((line) => {
      const prefix = prefixes.find((candidate) => line.includes(candidate));
      return prefix === undefined ? [] : [line.trim().replace(prefix, "")];
    });
}
