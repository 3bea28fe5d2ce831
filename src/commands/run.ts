import * as z from "zod";
import { defineCommand } from "./command.js";
import { describeRun, runData } from "./terms/run.js";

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
  async run({ watch, ...options }, context) {
    if (watch) return (await import("./actions/run/watch.js")).watchRuns(options, context);
    const { startRun } = await import("./actions/run/perform.js");
    return startRun(options, context);
  },
  describe: describeRun,
});
