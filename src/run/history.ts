import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import type { Inputs } from "../graph/visits.js";
import { START } from "../manifest/workflow.js";
import { maskedJson } from "../runtime/as-json.js";
import { processIdentity } from "../runtime/processes/identity-shape.js";
import { Masker } from "../runtime/secrets/masker.js";
import { secretsOf } from "../runtime/secrets/workflow-secrets.js";
import { keyOf } from "../runtime/steps/result.js";
import { abridged } from "../schema/abridge.js";
import { HISTORY_FOLDER, SUMMARIES_FOLDER } from "../system/file-names.js";
import { isRunning, ownIdentity } from "../system/processes/identity.js";
import { Refusal } from "../system/refusal.js";
import { createText, readRecord, replaceText } from "../system/text-file.js";
import { abridgedReport, callsWithin, MOST_BYTES } from "./abridge.js";
import { data, recordedCall, runReport, type RecordedCall, type RunReport } from "./messages.js";
import { runSummary, type RunSummary } from "./summary.js";

const HISTORY_VERSION = 1;
/** Of each workflow. */
const MOST_RUNS = 50;
const MOST_MESSAGE_BYTES = 2000;
const LATEST = "last";

/** The files of one run. A list of runs reads only the small one. */
const FILES = {
  summary: (id: string) => `${SUMMARIES_FOLDER}/${id}.json`,
  report: (id: string) => `reports/${id}.json`,
  calls: (id: string) => `${id}.json`,
  inputs: (id: string) => `inputs/${id}.json`,
  brief: (id: string) => `${id}.brief.md`,
};

const version = z.literal(HISTORY_VERSION);
const keptSummary = z.object({ version, summary: runSummary, process: processIdentity });
const keptReport = z.object({ version, report: runReport, isMasked: z.boolean().optional() });
const keptInputs = z.object({ version, inputs: z.record(z.string(), data) });

const recordedRun = z.object({
  version,
  id: z.string(),
  workflow: z.string(),
  /** The latest call of each step, in the order in which they were made. */
  calls: z.array(recordedCall),
});

export type RecordedRun = z.output<typeof recordedRun>;

/** Keeps what each cell was given, for `replay`. The calls of a resume join those before it. */
export function record(root: string, id: string, workflow: string, calls: RecordedCall[]): void {
  const earlier = readRecord(pathOf(root, FILES.calls(id)), recordedRun)?.calls ?? [];
  const repeated = new Set(calls.map(({ path }) => keyOf(path)));
  const all = [...earlier.filter(({ path }) => !repeated.has(keyOf(path))), ...calls];
  const run: RecordedRun = {
    version: HISTORY_VERSION,
    id,
    workflow,
    calls: callsWithin(all, MOST_BYTES.calls),
  };
  keep(root, FILES.calls(id), JSON.stringify(run));
}

/** Keeps what a run was given, for the graph. The input of a resume joins those before it. */
export function keepInputs(root: string, id: string, inputs: Inputs): void {
  const earlier = inputsOfRun(root, id);
  // Without the run's own input, the graph does better to work out what it can.
  if (Object.keys(inputs).length === 0 || !(earlier ?? inputs[START])) return;
  const kept = { version: HISTORY_VERSION, inputs: { ...earlier, ...inputs } };
  keep(root, FILES.inputs(id), JSON.stringify(kept));
}

export function inputsOfRun(root: string, id: string): Inputs | undefined {
  // The id of a run in a file of the user's may be any text.
  if (basename(id) !== id) return undefined;
  return readRecord(pathOf(root, FILES.inputs(id)), keptInputs)?.inputs;
}

/** Puts a run in the history, or brings it up to date there, and lets the oldest go. */
export function keepRun(root: string, summary: RunSummary, report?: RunReport): void {
  const { id, workflow, status } = summary;
  if (report) {
    const short = abridgedReport(report, MOST_BYTES.report);
    keep(
      root,
      FILES.report(id),
      JSON.stringify({ version: HISTORY_VERSION, report: short, isMasked: true }),
    );
  }
  const isTrimmed = report ? undefined : summary.isTrimmed;
  keepSummary(root, {
    ...summary,
    isTrimmed,
    message: abridged(summary.message, MOST_MESSAGE_BYTES),
  });
  if (status === "running") return;
  // Those that never began are counted apart, or a busy hour would push the real ones out.
  const all = summariesIn(root);
  const alike = all.filter((other) => {
    return other.workflow === workflow && hasBegun(other) === hasBegun(summary);
  });
  for (const old of alike.slice(MOST_RUNS)) {
    if (old.status === "running" || old.id === id) continue;
    for (const file of Object.values(FILES)) rmSync(pathOf(root, file(old.id)), { force: true });
  }
  trim(root, [summary, ...all.filter((other) => other.id !== id)]);
}

/** The run is "running" for as long as this process lives, and what it last came to is out of date. */
export function keepAsResumed(root: string, id: string, workflow: string): void {
  const earlier = summaryOfRun(root, id) ?? { id, workflow, startedAt: new Date().toISOString() };
  keepRun(root, { ...earlier, status: "running", message: undefined });
  rmSync(pathOf(root, FILES.report(id)), { force: true });
}

function keepSummary(root: string, summary: RunSummary): void {
  const kept = { version: HISTORY_VERSION, summary, process: ownIdentity() };
  keep(root, FILES.summary(summary.id), JSON.stringify(kept));
}

/** Of the runs for which there is no room, only the line in the list stays. */
function trim(root: string, latestFirst: readonly RunSummary[]): void {
  const sizeOfFile = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  let room = MOST_BYTES.history - latestFirst.length * 2 * MOST_MESSAGE_BYTES;
  for (const run of latestFirst) {
    const paths = [FILES.report, FILES.calls, FILES.inputs, FILES.brief].map((file) =>
      pathOf(root, file(run.id)),
    );
    const size = paths.reduce((sum, path) => sum + sizeOfFile(path), 0);
    room -= size;
    if (room >= 0 || size === 0 || run.status === "running" || run === latestFirst[0]) continue;
    keepSummary(root, { ...run, isTrimmed: true });
    for (const path of paths) rmSync(path, { force: true });
  }
}

export const WHY_TRIMMED = `The history keeps ${MOST_BYTES.history / 1e6} MB, so the trace and the data of older runs have gone.`;

function hasBegun({ status }: RunSummary): boolean {
  return status !== "skipped" && status !== "missed";
}

/** Gives the path of the file. */
export function keepBrief(root: string, id: string, brief: string): string {
  return keep(root, FILES.brief(id), brief);
}

/** The latest first. One that is damaged, or from a later release, is left out. */
export function summariesIn(root: string): RunSummary[] {
  return idsIn(pathOf(root, SUMMARIES_FOLDER))
    .flatMap((id) => summaryOfRun(root, id) ?? [])
    .sort((a, b) => Date.parse(b.startedAt) - Date.parse(a.startedAt));
}

export function summaryOfRun(root: string, id: string): RunSummary | undefined {
  const kept = readRecord(pathOf(root, FILES.summary(id)), keptSummary);
  // Its id is made into paths, so it must be the file's own.
  if (kept?.summary.id !== id) return undefined;
  const isLost = kept.summary.status === "running" && !isRunning(kept.process);
  return isLost ? { ...kept.summary, status: "interrupted" } : kept.summary;
}

export function reportOfRun(root: string, id: string): RunReport | undefined {
  const kept = readRecord(pathOf(root, FILES.report(id)), keptReport);
  if (!kept || kept.isMasked) return kept?.report;
  // Release 0.1.0 kept runs whole. It had no marks, so the names of keys decide.
  const masked = maskedJson(kept.report, new Masker(secretsOf(undefined))) as RunReport;
  return abridgedReport(masked, MOST_BYTES.report);
}

/** Of the workflow's run that last came to an end or a halt. */
export function latestReportOf(root: string, workflow: string): RunReport | undefined {
  const ids = summariesIn(root).flatMap((run) => (run.workflow === workflow ? run.id : []));
  const [id] = lastWrittenFirst(root, ids, FILES.report);
  return id === undefined ? undefined : reportOfRun(root, id);
}

function lastWrittenFirst(root: string, ids: string[], file: (id: string) => string): string[] {
  const timeOf = (id: string): number =>
    statSync(pathOf(root, file(id)), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return ids
    .map((id) => ({ id, time: timeOf(id) }))
    .sort((a, b) => b.time - a.time)
    .map(({ id }) => id);
}

export function recordedRunNamed(root: string, name: string): RecordedRun {
  const ids = lastWrittenFirst(root, idsIn(pathOf(root, ".")), FILES.calls);
  const id = idNamed(ids, name);
  if (id === undefined) {
    const isTrimmed = summariesIn(root).some((run) => run.isTrimmed && run.id.startsWith(name));
    const kept = isTrimmed ? WHY_TRIMMED : `The last ${MOST_RUNS} of each workflow are kept.`;
    throw new Refusal("unknown-name", `There is no run ${name} to replay. ${kept}`);
  }
  const run = readRecord(pathOf(root, FILES.calls(id)), recordedRun);
  if (run) return run;
  const file = `${HISTORY_FOLDER}/${FILES.calls(id)}`;
  throw new Refusal("cannot-run", `${file} is damaged, or from a later release. Run it anew.`);
}

/** By an id, the beginning of one, or "last". */
export function idNamed(latestFirst: readonly string[], name: string): string | undefined {
  if (name === LATEST) return latestFirst[0];
  const [id, another] = latestFirst.filter((it) => it.startsWith(name));
  if (id === undefined || another === undefined) return id;
  throw new Refusal("usage", `Give more of the run's id: "${name}" begins ${id} and ${another}.`);
}

/** Runs hold real data, so they are the user's alone to read, and git never sees them. */
function keep(root: string, file: string, text: string): string {
  mkdirSync(pathOf(root, "."), { recursive: true, mode: 0o700 });
  createText(pathOf(root, ".gitignore"), "*\n");
  replaceText(pathOf(root, file), text, 0o600);
  return pathOf(root, file);
}

function pathOf(root: string, file: string): string {
  return join(root, HISTORY_FOLDER, file);
}

function idsIn(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((file) => file.endsWith(".json"))
    .map((file) => basename(file, ".json"));
}
