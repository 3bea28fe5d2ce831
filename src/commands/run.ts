import { resolve } from "node:path";
import * as z from "zod";
import { projectAt } from "../project/project.js";
import { watchSources } from "../run/changes.js";
import { messageOf } from "../runtime/data.js";
import { Refusal } from "../system/refusal.js";
import { defineCommand, type Context, type Outcome } from "./command.js";
import { describeRun, runData, type RunData } from "./shared/run-report.js";
import { resumeRun, startRun, type RunRequest } from "./shared/runs.js";

export const run = defineCommand({
  name: "run",
  title: "Run Workflow",
  summary: "Run a workflow, with validation at each cell, and print its trace",
  input: z.object({
    workflow: z.string().describe("the workflow's id or path"),
    input: z
      .string()
      .optional()
      .describe("a file with the workflow's input, as an object in JSON, YAML or EDN"),
    data: z.string().optional().describe("that object itself as JSON, in place of a file"),
    trigger: z
      .string()
      .optional()
      .describe("whose input to start from; by default, the first manual one"),
    watch: z
      .boolean()
      .optional()
      .describe("run again whenever code, a manifest or the input changes"),
  }),
  positionals: ["workflow"],
  examples: [
    "mycelium run user-onboarding --input inputs/signed-in.json",
    `mycelium run greeting --data '{"form": {"name": "Sam"}}'`,
  ],
  data: runData,
  needsTrust: true,
  duration: "varies",
  run: ({ watch, ...options }, context) => (watch ? watchRuns : startRun)(options, context),
  describe: describeRun,
});

/** Runs at each change, in a fresh process, until it is stopped. The result is the last one. */
async function watchRuns(options: RunRequest, context: Context): Promise<Outcome<RunData>> {
  const { cwd, signal, report } = context;
  const inputs = options.input === undefined ? [] : [resolve(cwd, options.input)];
  const changes = await watchSources(projectAt(cwd), inputs, signal);
  let last: Outcome<RunData> = { ok: false, data: {} };
  let halted: string | undefined;

  const attempt = async (): Promise<Outcome<RunData>> => {
    try {
      if (halted !== undefined) return await resumeRun(halted, {}, context);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "cannot-run") throw error;
      report(`${error.message}\nA new run begins.`);
    }
    return startRun(options, context);
  };

  try {
    for (;;) {
      try {
        last = await attempt();
        if ("id" in last.data) halted = needsNoInput(last.data) ? last.data.id : undefined;
        for (const line of linesOf(last)) report(line);
      } catch (error) {
        last = { ok: false, data: {} };
        report(messageOf(error));
      }
      report(`Watching for changes${halted ? ", to resume the run" : ""}. Ctrl+C stops.`);
      const files = await changes.next();
      if (files.length === 0) return last;
      report(`\nChanged: ${files.join(", ")}`);
    }
  } finally {
    await changes.close();
  }
}

function needsNoInput(run: RunData): boolean {
  if (!("id" in run)) return false;
  return run.resumable ?? run.waiting?.every(({ keys }) => keys.length === 0) ?? false;
}

function linesOf({ data, findings = [], next = [] }: Outcome<RunData>): string[] {
  return [
    ...findings.map(({ file, range: { start }, code, message }) => {
      return `${file}:${start.line + 1}:${start.character + 1} error ${code}\n  ${message}`;
    }),
    describeRun(data),
    ...next.map(({ command, why }) => `Next: ${command}  (${why})`),
  ];
}
