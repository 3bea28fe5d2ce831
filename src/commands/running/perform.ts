import { join } from "node:path";
import type { Workflow } from "../../manifest/workflow.js";
import { fileIn, findWorkflow, type Project, projectAt } from "../../project/project.js";
import { type NextStep, Refusal } from "../../project/refusal.js";
import { requireFiles } from "../../project/run/code.js";
import { workflowOfRun } from "../../project/run/halted-runs.js";
import { readInputFile } from "../../project/run/input-file.js";
import { runInHost } from "../../project/run/launch.js";
import type { Order, RunReport } from "../../project/run/messages.js";
import { CompileError } from "../../runtime/errors.js";
import { prepare } from "../../runtime/prepare.js";
import type { Context, Outcome } from "../command.js";
import type { RunData } from "./describe.js";

export function startRun(
  name: string,
  inputFile: string | undefined,
  context: Context,
): Promise<Outcome<RunData>> {
  const project = projectAt(context.cwd);
  const workflow = findWorkflow(project, name, context.cwd);
  if (!workflow) {
    const known = project.catalog.workflows().map(({ id }) => id);
    const hint = known.length > 0 ? ` There are: ${known.join(", ")}.` : "";
    throw new Refusal("unknown-name", `There is no workflow ${name}.${hint}`);
  }
  return perform(project, workflow, { input: readInputFile(context.cwd, inputFile) }, context);
}

export async function resumeRun(
  id: string,
  inputFile: string | undefined,
  context: Context,
): Promise<Outcome<RunData>> {
  const project = projectAt(context.cwd);
  const name = await workflowOfRun(project.root, id);
  const workflow = project.catalog.workflows().find((candidate) => candidate.id === name);
  if (!workflow) {
    throw new Refusal("cannot-resume", `The run ${id} is of the workflow ${name}, which is gone.`);
  }
  const input = readInputFile(context.cwd, inputFile);
  return perform(project, workflow, { input, resume: id }, context);
}

async function perform(
  project: Project,
  workflow: Workflow,
  order: Pick<Order, "input" | "resume">,
  context: Context,
): Promise<Outcome<RunData>> {
  const { root, catalog } = project;
  try {
    requireFiles(project, prepare(workflow, catalog));
  } catch (error) {
    if (!(error instanceof CompileError) || error.findings.length === 0) throw error;
    const moved = <T extends { file: string }>(place: T): T => {
      return { ...place, file: fileIn(context.cwd, join(root, place.file)) };
    };
    const findings = error.findings.map((it) => ({
      ...moved(it),
      related: it.related?.map(moved),
    }));
    return { data: {}, findings };
  }
  const report = await runInHost({ ...order, root, file: workflow.span.source.file }, context);
  return { ok: report.status !== "failed", data: report, next: nextAfter(report) };
}

function nextAfter({ id, waiting }: RunReport): NextStep[] {
  if (!waiting) return [];
  const keys = waiting.flatMap((wait) => wait.keys).map((key) => JSON.stringify(key));
  if (keys.length === 0) return [{ command: `mycelium resume ${id}`, why: "goes on with the run" }];
  const why = `goes on, with ${keys.join(", ")} from that file`;
  return [{ command: `mycelium resume ${id} --input input.json`, why }];
}
