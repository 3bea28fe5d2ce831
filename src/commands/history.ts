import * as z from "zod";
import { describeSpending } from "../journal/usage.js";
import { runReport, runUsage } from "../run/messages.js";
import { runSummary } from "../run/summary.js";
import { defineCommand } from "./command.js";
import { describeRun, rowOfRun } from "./terms/run.js";
import { table } from "./terms/table.js";

const historyInput = z.object({
  name: z
    .string()
    .optional()
    .describe('a workflow, to list its runs; or a run\'s id, the start of one, or "last"'),
  limit: z.int().min(1).default(20).describe("how many runs to list"),
});

const historyData = z.object({
  /** The latest first. */
  runs: z.array(runSummary),
  /** Over those runs. */
  usage: runUsage.optional(),
  /** The trace and the data, where one run was named and it came to an ending. */
  report: runReport.optional(),
});

export type HistoryInput = z.output<typeof historyInput>;
export type HistoryData = z.output<typeof historyData>;

export const history = defineCommand({
  name: "history",
  title: "Show Run History",
  summary: "List the latest runs with their cost, or show the trace of one",
  input: historyInput,
  positionals: ["name"],
  examples: ["mycelium history", "mycelium history digest", "mycelium history last"],
  data: historyData,
  needsTrust: false,
  readsOnly: true,
  run: async (input, context) => (await import("./actions/history.js")).history(input, context),
  describe({ runs, usage, report }) {
    const lines = table(runs.map(rowOfRun));
    if (report) return [...lines, "", describeRun(report)].join("\n");
    const spent = runs.length > 1 && describeSpending(usage);
    return [...lines, ...(spent ? [`In all: ${spent}`] : [])].join("\n") || "No run is recorded.";
  },
});
