import { join } from "node:path";
import { saveExample } from "../../../project/examples/save.js";
import { fileIn, projectAt } from "../../../project/project.js";
import { recordedRunNamed, type RecordedRun } from "../../../run/history.js";
import { runInHost } from "../../../run/launch.js";
import { replayReport, type RecordedCall } from "../../../run/messages.js";
import { stepOfCall } from "../../../run/replay.js";
import { Refusal } from "../../../system/refusal.js";
import { idWord } from "../../../system/shell-word.js";
import type { Context, Outcome } from "../../command.js";
import type { ReplayData, ReplayInput } from "../../replay.js";
import { planFor, workflowWithId } from "./perform.js";

export async function replayCell(
  { run: name, cell, save, fixture }: ReplayInput,
  context: Context,
): Promise<Outcome<ReplayData>> {
  const project = projectAt(context.cwd);
  const { root } = project;
  const run = recordedRunNamed(root, name);
  const call = callOf(run, cell.replace(/^:/, ""));
  const workflow = workflowWithId(project, run.workflow, run.id);
  const plan = planFor(project, workflow, context.cwd);
  if (Array.isArray(plan)) return { data: {}, findings: plan };
  const { step } = stepOfCall(plan, call);
  if (save && step.cell.prompt) {
    throw new Refusal(
      "usage",
      `${call.id} has a prompt, and no code to hold to an example. Leave out --save.`,
    );
  }

  // The gate holds a cell to its examples on the fakes, so that is where one must come from.
  const fakes = save || fixture !== undefined ? { fixture } : undefined;
  const order = { root, file: workflow.span.source.file, replay: { call, fakes } };
  const report = replayReport.parse(await runInHost(order, context));
  const data = { ...report, cell: call.id, input: call.input };
  const ok = report.status === "completed";
  if (!save || report.error?.kind === "cell-input") return { ok, data };

  const example = { input: call.input, output: report.output, transition: report.label, fixture };
  const { file, action } = saveExample(project, step.cell, example);
  const command = `mycelium work ${idWord(call.id)} --commit`;
  return {
    ok,
    data: { ...data, example: { file: fileIn(context.cwd, join(root, file)), action } },
    next: [{ command, why: "holds the cell to the example; correct its output first if need be" }],
  };
}

/** The latest call, where a cell was called more than once. */
function callOf({ id, calls }: RecordedRun, name: string): RecordedCall {
  const call = calls.findLast((it) => it.id === name) ?? calls.findLast((it) => it.cell === name);
  if (call) return call;
  const called = [...new Set(calls.map((it) => it.id))].join(", ") || "none";
  throw new Refusal("unknown-name", `The run ${id} did not call ${name}. It called: ${called}.`);
}
