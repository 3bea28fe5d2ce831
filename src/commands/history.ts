import * as z from "zod";
import { describeSpending } from "../journal/usage.js";
import { cellsOfProject } from "../project/cells.js";
import { findWorkflow, projectAt, type Project } from "../project/project.js";
import { savedRunState, stateOfRun } from "../run/halted-runs.js";
import { idNamed, reportOfRun, summariesIn, WHY_TRIMMED } from "../run/history.js";
import { runReport, runUsage, type RunReport } from "../run/messages.js";
import { runSummary, type RunSummary } from "../run/summary.js";
import { blameOf } from "../runtime/blame.js";
import { sumOf } from "../runtime/usage.js";
import { Refusal, type NextStep } from "../system/refusal.js";
import { defineCommand, type Outcome } from "./command.js";
import {
  describeRun,
  fittedTo,
  linesOnUnfinished,
  nextAfter,
  resumingAgain,
  rowOfRun,
} from "./shared/run-report.js";
import { table } from "./shared/table.js";

const LIST: NextStep = { command: "mycelium history", why: "lists the latest runs" };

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
  /** Where one run was named and the store still has it. */
  saved: savedRunState.optional(),
});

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
  async run({ name, limit }, context) {
    const { cwd } = context;
    const project = projectAt(cwd);
    const all = summariesIn(project.root);
    if (name === undefined) return listOf(all.slice(0, limit));
    const workflow = findWorkflow(project, name, cwd)?.id ?? name;
    const own = all.filter((run) => run.workflow === workflow);
    if (own.length > 0 || project.catalog.workflowsWithId(workflow).length > 0) {
      return listOf(own.slice(0, limit));
    }
    const id = idNamed(
      all.map((run) => run.id),
      name,
    );
    const run = all.find((it) => it.id === id);
    if (!run) throw new Refusal("unknown-name", `There is no workflow or run "${name}".`, [LIST]);
    const report = reportOfRun(project.root, run.id);
    const saved = await stateOfRun(project.root, run.id);
    const wayOn =
      saved && ["failed", "interrupted"].includes(saved.state) ? [resumingAgain(run.id)] : [];
    return {
      data: { runs: [run], usage: run.usage, report: report && fittedTo(context, report), saved },
      next: report ? adviceOn(project, { ...report, resumable: saved && report.resumable }) : wayOn,
    };
  },
  describe({ runs, usage, report, saved }) {
    const lines = table(runs.map(rowOfRun));
    if (report) return [...lines, "", describeRun(report)].join("\n");
    if (saved) lines.push(...linesOnUnfinished(saved));
    const spent = runs.length > 1 && describeSpending(usage);
    if (spent) lines.push(`In all: ${spent}`);
    if (runs.some(({ isTrimmed }) => isTrimmed)) lines.push(WHY_TRIMMED);
    return lines.join("\n") || "No run is recorded.";
  },
});

function listOf(runs: RunSummary[]): Outcome<HistoryData> {
  const data = { runs, usage: sumOf(...runs.map(({ usage }) => usage)) };
  const shown = runs.find(({ status }) => status === "failed") ?? runs[0];
  const next = shown
    ? { command: `mycelium history ${shown.id.slice(0, 8)}`, why: "shows that run's trace" }
    : { command: "mycelium status", why: "says what there is to run" };
  return { data, next: [next] };
}

/** Only a cell that has code can be mended by a worker. */
function adviceOn(project: Project, report: RunReport): NextStep[] {
  const blame = report.status === "failed" ? blameOf(report) : undefined;
  const hasCode = blame && cellsOfProject(project).has(blame.id);
  return nextAfter({ ...report, blame: hasCode ? blame : undefined });
}
