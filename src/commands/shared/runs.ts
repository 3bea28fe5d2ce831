import { randomUUID } from "node:crypto";
import { inspect } from "node:util";
import type { Finding } from "../../analysis/finding.js";
import { briefOf } from "../../brief/brief.js";
import { fixedInputOf } from "../../manifest/meaning.js";
import type { Trigger, Workflow } from "../../manifest/workflow.js";
import { cellsOfProject } from "../../project/cells.js";
import { findingsFrom } from "../../project/check-paths.js";
import { fileIn, findWorkflow, projectAt, type Project } from "../../project/project.js";
import { staleTypesIn } from "../../project/selection.js";
import { surroundingsOf } from "../../project/surroundings.js";
import { requireFiles } from "../../run/code.js";
import { workflowOfRun } from "../../run/halted-runs.js";
import { keepBrief } from "../../run/history.js";
import { readInput, type InputSource } from "../../run/input-file.js";
import type { RunReport } from "../../run/messages.js";
import { runRecorded, slotFor, whyBusy, type Start } from "../../run/recorded.js";
import { blameOf, MOST_QUOTED_BYTES } from "../../runtime/blame.js";
import { CompileError } from "../../runtime/errors.js";
import { prepare } from "../../runtime/prepare.js";
import type { Plan } from "../../runtime/steps/plan.js";
import type { ResumeOptions } from "../../runtime/types.js";
import { abridged } from "../../schema/abridge.js";
import { readWorkflowStatuses } from "../../status/status.js";
import { Refusal, type NextStep } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import { ownCommand } from "../../system/shim.js";
import type { Context, Outcome } from "../command.js";
import { fittedTo, nextAfter, type RunData } from "./run-report.js";

/** The input's keys replace those that the trigger gives. */
export interface RunRequest extends InputSource {
  readonly workflow: string;
  readonly trigger?: string;
}

export function startRun(
  { workflow: name, trigger: triggerName, ...source }: RunRequest,
  context: Context,
): Promise<Outcome<RunData>> {
  const project = projectAt(context.cwd);
  const workflow = findWorkflow(project, name, context.cwd);
  if (!workflow) {
    const known = project.catalog.workflows().map(({ id }) => id);
    const hint = known.length > 0 ? ` There are: ${known.join(", ")}.` : "";
    throw new Refusal("unknown-name", `There is no workflow ${name}.${hint}`);
  }
  const trigger = triggerNamed(workflow, triggerName);
  const input = { ...(trigger && fixedInputOf(trigger)), ...readInput(context.cwd, source) };
  const request = { id: randomUUID(), input };
  return perform(project, { workflow, request, trigger: trigger?.name }, context);
}

function triggerNamed({ id, triggers = [] }: Workflow, name?: string): Trigger | undefined {
  if (name === undefined) return triggers.find(({ type }) => type === "manual");
  const trigger = triggers.find((it) => it.name === name.replace(/^:/, ""));
  if (trigger) return trigger;
  const known = triggers.map((it) => it.name).join(", ") || "none";
  throw new Refusal("unknown-name", `${id} has no trigger ${name}. It has: ${known}.`);
}

export async function resumeRun(
  id: string,
  {
    at,
    outdated,
    ...source
  }: InputSource & Pick<ResumeOptions, "outdated"> & { readonly at?: string },
  context: Context,
): Promise<Outcome<RunData>> {
  const project = projectAt(context.cwd);
  const workflow = workflowWithId(project, await workflowOfRun(project.root, id), id);
  const input = readInput(context.cwd, source);
  const request = { id, input, isResume: true, at, outdated };
  return perform(project, { workflow, request }, context);
}

export function workflowWithId({ catalog }: Project, id: string, run: string): Workflow {
  const workflow = catalog.workflows().find((candidate) => candidate.id === id);
  if (workflow) return workflow;
  throw new Refusal("cannot-resume", `The run ${run} is of the workflow ${id}, which is gone.`);
}

/** The workflow's plan, or else its errors. */
export function planFor(project: Project, workflow: Workflow, cwd: string): Plan | Finding[] {
  const stale = staleTypesIn(project);
  if (stale.length > 0) return findingsFrom(cwd, project.root, stale);
  try {
    return prepare(workflow, project.catalog);
  } catch (error) {
    if (!(error instanceof CompileError) || error.findings.length === 0) throw error;
    return findingsFrom(cwd, project.root, error.findings);
  }
}

async function perform(
  project: Project,
  start: Omit<Start, "root">,
  context: Context,
): Promise<Outcome<RunData>> {
  const { workflow } = start;
  const plan = planFor(project, workflow, context.cwd);
  if (Array.isArray(plan)) return { data: {}, findings: plan };
  try {
    requireFiles(project, plan);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const landing = await adviceOnLanding(project, workflow);
    throw new Refusal(error.code, error.message, [...landing, ...error.next]);
  }
  const slot = await slotFor(project.root, workflow);
  if (!slot) {
    throw new Refusal(
      "at-work",
      `${whyBusy(workflow)} Try again later, or raise its concurrency.`,
      [{ command: `mycelium history ${idWord(workflow.id)}`, why: "shows what is running" }],
    );
  }
  const report = await runRecorded({ ...start, root: project.root }, slot, context);
  if (report.status !== "failed")
    return { data: fittedTo(context, report), next: nextAfter(report) };
  report.blame = reassignmentOf(project, report, context);
  const next = [...(await adviceOnLanding(project, workflow)), ...nextAfter(report)];
  return { ok: false, data: fittedTo(context, report), next };
}

/** A run takes the code in the checkout, which is not what passed until that is landed. */
async function adviceOnLanding(project: Project, workflow: Workflow): Promise<NextStep[]> {
  const workflows = await readWorkflowStatuses(project, workflow);
  if (!workflows[0]?.cells.some(({ awaitsLanding }) => awaitsLanding)) return [];
  const why = "the verified cells are not on your branch yet, so a run lacks them";
  return [{ command: `mycelium land ${idWord(workflow.id)}`, why }];
}

/** The cell at fault in a failed run, with the brief for a worker who is to mend it. */
function reassignmentOf(
  project: Project,
  report: RunReport,
  { cwd, env }: Context,
): RunReport["blame"] {
  const blame = blameOf(report);
  const cell = blame && cellsOfProject(project).get(blame.id);
  if (!cell) return undefined;
  const { id, input, output } = blame;
  const message = abridged(blame.message, MOST_QUOTED_BYTES);
  const failure = {
    check: "run",
    summary: message,
    detail: report.error?.id === id ? report.error.stack?.join("\n") : undefined,
    input: shown(input),
    output: shown(output),
  };
  try {
    const brief = briefOf(cell, surroundingsOf(project), {
      program: ownCommand(env.PATH),
      failure,
    });
    return {
      id,
      message,
      brief,
      briefFile: fileIn(cwd, keepBrief(project.root, report.id, brief)),
    };
  } catch (error) {
    // The run's own failure is the news, even where a file that the brief quotes is missing.
    if (error instanceof Refusal) return { id, message };
    throw error;
  }
}

function shown(value: unknown): string | undefined {
  const whole = { depth: null, maxStringLength: null, maxArrayLength: null };
  return value === undefined ? undefined : inspect(abridged(value, MOST_QUOTED_BYTES), whole);
}
