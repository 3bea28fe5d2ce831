import * as z from "zod";
import { defineCommand } from "./command.js";
import { describeRun, runData } from "./shared/run-report.js";
import { resumeRun } from "./shared/runs.js";

export const resume = defineCommand({
  name: "resume",
  title: "Resume Run",
  summary: "Go on with a run that halted, or whose resume did not finish",
  input: z.object({
    id: z.string().describe("the id that the run printed when it halted"),
    input: z
      .string()
      .optional()
      .describe("a file with what the run waits for, as an object in JSON, YAML or EDN"),
    data: z.string().optional().describe("that object itself as JSON, in place of a file"),
    at: z
      .string()
      .optional()
      .describe(
        'where several steps wait, the one to resume: its name, a path such as "both > legal", or an item such as "review[3]"',
      ),
    outdated: z
      .enum(["keep", "rerun"])
      .optional()
      .describe("what becomes of a finished step whose input a rollback has changed"),
  }),
  positionals: ["id"],
  examples: ["mycelium resume 7c9e6679-7425-40de-944b-e07fc1f90ae7 --input approval.json"],
  data: runData,
  needsTrust: true,
  duration: "varies",
  run: ({ id, ...source }, context) => resumeRun(id, source, context),
  describe: describeRun,
});
