import { join } from "node:path";
import * as z from "zod";
import { saveExample } from "../project/examples/save.js";
import { fileIn, projectAt } from "../project/project.js";
import { recordedRunNamed, type RecordedRun } from "../run/history.js";
import { runInHost } from "../run/launch.js";
import { replayReport, type RecordedCall } from "../run/messages.js";
import { stepOfCall } from "../run/replay.js";
import { inQuotes } from "../syntax/spelling.js";
import { Refusal } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { defineCommand } from "./command.js";
import { planFor, workflowWithId } from "./shared/runs.js";

const input = z.object({
  run: z.string().describe('the id of a run, the beginning of one, or "last"'),
  cell: z.string().describe("the cell's id, or its name in the manifest"),
  save: z
    .boolean()
    .optional()
    .describe("replay on the fakes, and add the call to the cell's examples"),
  fixture: z.string().optional().describe("replay on the fakes, in the state of this name"),
});

/** Empty where the workflow has errors, and so nothing ran. */
const data = z.union([
  replayReport.extend({
    cell: z.string(),
    input: z.unknown(),
    example: z.object({ file: z.string(), action: z.enum(["added", "kept"]) }).optional(),
  }),
  z.strictObject({}),
]);

export const replay = defineCommand({
  name: "replay",
  title: "Replay a Cell",
  summary: "Run one cell again, on the input that it had in a run",
  input,
  positionals: ["run", "cell"],
  examples: ["mycelium replay last user/fetch-profile", "mycelium replay 7c9e6679 pay --save"],
  data,
  needsTrust: true,
  duration: "varies",
  async run({ run: name, cell, save, fixture }, context) {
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
    const request = { root, file: workflow.span.source.file, replay: { call, fakes } };
    const report = replayReport.parse(await runInHost(request, context));
    const data = { ...report, cell: call.id, input: call.input };
    const ok = report.status === "completed";
    if (!save || report.error?.kind === "cell-input") return { ok, data };

    const example = { input: call.input, output: report.output, transition: report.label, fixture };
    const { file, action } = saveExample(project, step.cell, example);
    const command = `mycelium work ${idWord(call.id)} --commit`;
    return {
      ok,
      data: { ...data, example: { file: fileIn(context.cwd, join(root, file)), action } },
      next: [
        { command, why: "holds the cell to the example; correct its output first if need be" },
      ],
    };
  },
  describe(data) {
    if (!("cell" in data)) return "The workflow has errors, so nothing was run.";
    const { cell, input, label, output, error, example } = data;
    const json = (value: unknown): string => JSON.stringify(value, null, 2);
    const answer = error
      ? [`Failed (${error.kind}): ${error.message}`, ...(error.stack ?? [])].join("\n  ")
      : `It returned${label === undefined ? "" : `, as ${inQuotes(label)},`} ${json(output)}`;
    const saved = example?.action === "added" ? "The example is now" : "The example was already";
    const parts = [`${cell} was given ${json(input)}`, answer];
    return [...parts, ...(example ? [`${saved} in ${example.file}.`] : [])].join("\n\n");
  },
});

/** The latest call, where a cell was called more than once. */
function callOf({ id, calls }: RecordedRun, name: string): RecordedCall {
  const call = calls.findLast((it) => it.id === name) ?? calls.findLast((it) => it.cell === name);
  if (call) return call;
  const called = [...new Set(calls.map((it) => it.id))].join(", ") || "none";
  throw new Refusal("unknown-name", `The run ${id} did not call ${name}. It called: ${called}.`);
}
