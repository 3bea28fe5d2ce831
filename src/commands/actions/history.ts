import { cellsOfProject } from "../../project/cells.js";
import { findWorkflow, projectAt, type Project } from "../../project/project.js";
import { idNamed, reportOfRun, summariesIn } from "../../run/history.js";
import type { RunReport } from "../../run/messages.js";
import type { RunSummary } from "../../run/summary.js";
import { blameOf } from "../../runtime/blame.js";
import { sumOf } from "../../runtime/usage.js";
import { Refusal, type NextStep } from "../../system/refusal.js";
import type { Context, Outcome } from "../command.js";
import type { HistoryData, HistoryInput } from "../history.js";
import { nextAfter } from "../terms/run.js";

const LIST: NextStep = { command: "mycelium history", why: "lists the latest runs" };

export function history({ name, limit }: HistoryInput, { cwd }: Context): Outcome<HistoryData> {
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
  return {
    data: { runs: [run], usage: run.usage, report },
    next: report ? adviceOn(project, report) : [],
  };
}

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
