import * as z from "zod";
import { launchReportSchema } from "../build/report-shape.js";
import { defineCommand } from "./command.js";
import { describeLaunch, launchCells, RUN_FLAGS, WORKER_FLAGS } from "./shared/launch.js";

export const work = defineCommand({
  name: "work",
  title: "Launch",
  summary: "Build each cell that does not pass yet, each in a worktree of its own",
  input: z.object({
    targets: z
      .array(z.string())
      .default([])
      .describe("workflows or cells; by default, every workflow"),
    workflow: z
      .string()
      .optional()
      .describe("the workflow that the cells are built for, where several use them"),
    ...WORKER_FLAGS,
    ...RUN_FLAGS,
    commit: z
      .boolean()
      .optional()
      .describe("first commit the manifests and scaffolds that are only saved"),
    change: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe("change the behaviour of one cell that passes, as this text says"),
    scenario: z
      .string()
      .optional()
      .describe(
        "hand the cells behind this scenario's wrong value to workers, from the last writer back, until it passes",
      ),
    inPlace: z
      .boolean()
      .optional()
      .describe("have the workers write in this checkout; nothing is committed, merged or undone"),
    prepare: z
      .boolean()
      .optional()
      .describe("do all but start the workers, and list the cells that need one"),
  }),
  positionals: ["targets"],
  examples: [
    "mycelium work checkout --commit",
    "mycelium work auth/parse-request --agent me",
    "mycelium work order/shipping --change 'free shipping from $100'",
    "mycelium work checkout --agent-command ./my-agent.sh --jobs 2",
    "mycelium work checkout --tdd --agent claude --coder codex",
    "mycelium work order/total --in-place",
    'mycelium work checkout --scenario "a member ships free"',
    "mycelium work --run-dollars 20 --review",
  ],
  data: launchReportSchema,
  needsTrust: true,
  duration: "long",

  run: (input, context) => launchCells(input, context),

  describe: describeLaunch,
});
