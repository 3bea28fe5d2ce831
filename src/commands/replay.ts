import { join } from "node:path";
import * as z from "zod";
import { withStandIns, type Unmasked } from "../gate/inputs/stand-ins.js";
import type { Cell } from "../manifest/workflow.js";
import { saveExample } from "../project/examples/save.js";
import { fileIn, projectAt } from "../project/project.js";
import { abridgedFailure, MOST_BYTES } from "../run/abridge.js";
import { recordedRunNamed, type RecordedRun } from "../run/history.js";
import { readInput } from "../run/input-file.js";
import { runInHost } from "../run/launch.js";
import { replayReport, type RecordedCall } from "../run/messages.js";
import { stepOfCall } from "../run/replay.js";
import { Masker } from "../runtime/secrets/masker.js";
import { isIndex, isWithin, nameOf, pathIn } from "../runtime/steps/result.js";
import type { Data } from "../runtime/types.js";
import { abridged, sizeOf } from "../schema/abridge.js";
import { MASK } from "../schema/secrets.js";
import type { Json, JsonObject } from "../schema/value.js";
import { inQuotes } from "../syntax/spelling.js";
import { listed } from "../syntax/words.js";
import { Refusal } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { defineCommand } from "./command.js";
import { describeFailure, describeValue } from "./shared/run-report.js";
import { planFor, workflowWithId } from "./shared/runs.js";

const MOST_EXAMPLE_BYTES = 100_000;
const LONGEST_LIST = 1000;

const input = z.object({
  run: z.string().describe('the id of a run, the beginning of one, or "last"'),
  cell: z
    .string()
    .describe(
      "the cell's id, or its name in the manifest, such as price, or price[3] for one item",
    ),
  save: z.boolean().optional().describe("add the call to the cell's examples"),
  fixture: z.string().optional().describe("the state in which the fakes start"),
  live: z.boolean().optional().describe("use the real resources, and so repeat the cell's effects"),
  input: z
    .string()
    .optional()
    .describe("a file with the secrets and the large values that the history lacks"),
  data: z.string().optional().describe("that object itself as JSON, in place of a file"),
});

/** Empty where the workflow has errors, and so nothing ran. */
const data = z.union([
  replayReport.extend({
    cell: z.string(),
    input: z.unknown(),
    /** The paths in the input at which a secret was made up. */
    madeUp: z.array(z.string()).optional(),
    example: z.object({ file: z.string(), action: z.enum(["added", "kept"]) }).optional(),
  }),
  z.strictObject({}),
]);

export const replay = defineCommand({
  name: "replay",
  title: "Replay a Cell",
  summary: "Run one cell again on the fakes, with the input that it had in a run",
  input,
  positionals: ["run", "cell"],
  examples: ["mycelium replay last user/fetch-profile", "mycelium replay 7c9e6679 pay --save"],
  data,
  needsTrust: true,
  duration: "varies",
  async run({ run: name, cell, save, fixture, live, ...source }, context) {
    const project = projectAt(context.cwd);
    const { root } = project;
    const run = recordedRunNamed(root, name);
    const recorded = callOf(run, cell.replace(/^:/, ""));
    const workflow = workflowWithId(project, run.workflow, run.id);
    const plan = planFor(project, workflow, context.cwd);
    if (Array.isArray(plan)) return { data: {}, findings: plan };
    const { step } = stepOfCall(plan, recorded);
    refuseMisuse(step.cell, { save, fixture, live, ...source });

    // A key may have been marked since the run, and release 0.1.0 masked nothing.
    const call = new Masker(plan.secrets).learnFrom({ steps: run.calls }).told(recorded);
    const { input, madeUp } = inputFor(call, step.cell, readInput(context.cwd, source));
    if (live && madeUp.length > 0) throw lacking(`the secrets at ${listed(madeUp)}`);

    // The gate holds a cell to its examples on the fakes, so that is where one must come from.
    const replay = { call: { ...call, input }, fakes: live ? undefined : { fixture } };
    const request = { root, file: workflow.span.source.file, replay };
    const report = replayReport.parse(await runInHost(request, context));
    const room = context.hasLittleRoom ? MOST_BYTES.shown / 3 : Infinity;
    const data = {
      ...report,
      cell: call.id,
      input: abridged(call.input, room),
      output: abridged(report.output, room),
      error: report.error && abridgedFailure(report.error, Math.min(room, MOST_BYTES.report)),
      madeUp: madeUp.length > 0 ? abridged(madeUp, LONGEST_LIST) : undefined,
    };
    const ok = report.status === "completed";
    if (!save || report.error?.kind === "cell-input") return { ok, data };

    const output = report.output && withoutSecretKeys(report.output);
    const example = { input, output, transition: report.label, fixture };
    if (sizeOf(example, MOST_EXAMPLE_BYTES) > MOST_EXAMPLE_BYTES) {
      const size = `over ${MOST_EXAMPLE_BYTES / 1000} kB`;
      throw new Refusal(
        "usage",
        `This call is ${size}, too large for an example. Run on less data.`,
      );
    }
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
    const { cell, input, madeUp, label, output, error, example } = data;
    const outcome = label === undefined ? "" : `, as ${inQuotes(label)},`;
    const saved = example?.action === "added" ? "The example is now" : "The example was already";
    return [
      `${cell} was given ${describeValue(input)}`,
      madeUp && `Made-up values stood in for the secrets at ${madeUp.join(", ")}.`,
      error ? describeFailure(error) : `It returned${outcome} ${describeValue(output)}`,
      example && `${saved} in ${example.file}.`,
    ]
      .filter(Boolean)
      .join("\n\n");
  },
});

function refuseMisuse(cell: Cell, options: Omit<z.output<typeof input>, "run" | "cell">): void {
  const { save, fixture, live, input, data } = options;
  const refuse = (message: string): never => {
    throw new Refusal("usage", message);
  };
  if (live && (save || fixture !== undefined)) {
    refuse("--save and --fixture use the fakes. Leave out those, or --live.");
  }
  if (save && (input ?? data) !== undefined) {
    refuse("An example holds no real secret and no large value. Leave out --input and --data.");
  }
  if (save && cell.prompt) {
    refuse(`${cell.id} has a prompt, and no code to hold to an example. Leave out --save.`);
  }
  const reached = cell.ambient.filter((it) => it === "network" || it === "files");
  if (!live && reached.length > 0) {
    const what = `${cell.id} reaches the ${reached.join(" and the ")} itself, and no fake can stand in`;
    refuse(`${what}. Give --live to repeat its effects.`);
  }
}

/** What the history lacks comes from `given`. A secret that is not there either is made up. */
function inputFor({ input, leftOut = [] }: RecordedCall, cell: Cell, given: Data): Unmasked {
  const missing = leftOut.filter((key) => !Object.hasOwn(given, key));
  if (missing.length > 0) throw lacking(`values as large as ${listed(missing.map(inQuotes))}`);
  const unmasked = withStandIns(input as JsonObject, cell.input, given as JsonObject);
  const large = Object.fromEntries(leftOut.map((key) => [key, given[key] as Json]));
  return { ...unmasked, input: { ...unmasked.input, ...large } };
}

function lacking(what: string): Refusal {
  return new Refusal(
    "usage",
    `The history does not keep ${what}. Give them with --input or --data.`,
  );
}

/** An example need not show every key. */
function withoutSecretKeys(output: Data): Data {
  const entries = Object.entries(output);
  return Object.fromEntries(entries.filter(([, value]) => !JSON.stringify(value).includes(MASK)));
}

/** The latest call, where a cell was called more than once. */
function callOf({ id, calls }: RecordedRun, name: string): RecordedCall {
  const names = pathIn(name);
  const endsSo = ({ path }: RecordedCall): boolean => isWithin(path.slice(-names.length), names);
  const call =
    calls.findLast((it) => it.id === name) ??
    calls.findLast((it) => it.cell === name) ??
    calls.findLast(endsSo);
  if (call) return call;
  if (names.some(isIndex)) {
    const kept = listed(calls.map(({ path }) => nameOf(path)).reverse(), 10);
    throw new Refusal(
      "unknown-name",
      `The run ${id} has kept no call of ${name}. It has: ${kept}.`,
    );
  }
  const called = [...new Set(calls.map((it) => it.id))].join(", ") || "none";
  throw new Refusal("unknown-name", `The run ${id} did not call ${name}. It called: ${called}.`);
}
