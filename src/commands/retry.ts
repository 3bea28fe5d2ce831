import * as z from "zod";
import { launchReportSchema } from "../build/report-shape.js";
import { defineCommand } from "./command.js";
import { describeLaunch, WORKER_FLAGS } from "./terms/launch.js";

export const retry = defineCommand({
  name: "retry",
  title: "Retry a Cell",
  summary: "Give a cell that failed, stopped or waits for review to a fresh worker",
  input: z.object({
    cell: z.string().describe("the cell's id"),
    note: z.string().trim().min(1).optional().describe("what its next workers are to be told"),
    ...WORKER_FLAGS,
  }),
  positionals: ["cell"],
  examples: [
    'mycelium retry order/total --note "Round half to even."',
    "mycelium retry order/total --model claude-opus-5-6",
  ],
  data: launchReportSchema,
  needsTrust: true,
  duration: "long",

  async run(input, context) {
    const { retryCell } = await import("./actions/work.js");
    return retryCell(input, context);
  },

  describe: describeLaunch,
});
