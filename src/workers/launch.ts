import type { ProjectCell } from "../authoring/cells.js";
import { type Choice, distinctCells } from "../authoring/selection.js";
import { readStatus } from "../authoring/status.js";
import { Refusal } from "../project/refusal.js";
import { type AgentWish, chooseAgent } from "./agents/choose.js";
import { buildCell } from "./build.js";
import { CollectingBranch } from "./collecting.js";
import { integrate } from "./integrate.js";
import {
  commitInputs,
  refusalOfUncommitted,
  refuseUnbuildable,
  reportSubmodules,
  uncommittedInputs,
} from "./preflight.js";
import type { CellReport, LaunchReport } from "./report-shape.js";
import type { Workshop } from "./workshop.js";

export interface Launch extends AgentWish {
  readonly jobs?: number;
  readonly attempts?: number;
  /** Commit the manifests and scaffolds that are only saved. */
  readonly commit?: boolean;
  /** Do all but start the workers. */
  readonly prepare?: boolean;
  /** What is to behave differently in the one cell that is named. */
  readonly change?: string;
  /** The command line that names these cells, for advice on how to go on. */
  readonly commandLine: string;
}

/** Builds each of these cells that does not pass yet. Every refusal comes before any change. */
export async function launch(
  workshop: Workshop,
  choices: readonly Choice[],
  wish: Launch,
): Promise<LaunchReport> {
  const { project, env } = workshop;
  const { settings } = project;
  const cells = distinctCells(choices);
  if (wish.change !== undefined && cells.length !== 1) {
    throw new Refusal("usage", "Name one cell to change: --change is for one at a time.");
  }
  refuseUnbuildable(workshop, cells);
  const uncommitted = await uncommittedInputs(workshop, cells);
  if (uncommitted.length > 0 && !wish.commit)
    throw refusalOfUncommitted(uncommitted, wish.commandLine);
  const byHand = {
    command: `${wish.commandLine} --agent me`,
    why: "gives you the worktree and the brief",
  };
  const agent =
    wish.change === undefined && (await allPass(workshop, choices))
      ? undefined
      : await chooseAgent(wish, settings, env, byHand);

  if (uncommitted.length > 0) await commitInputs(workshop, uncommitted);
  reportSubmodules(workshop);
  const branches = new Map(
    choices.map(({ workflow }) => [workflow, new CollectingBranch(workshop, workflow.id)]),
  );
  for (const branch of branches.values()) await branch.takeInHead();

  const limits = { jobs: wish.jobs ?? settings.jobs, attempts: wish.attempts ?? settings.attempts };
  const crew = agent && !wish.prepare ? { agent, ...limits, change: wish.change } : undefined;
  const reports = cells.map(async (cell) => {
    const done: CellReport[] = [];
    for (const { workflow } of choices.filter((choice) => choice.cell === cell)) {
      const branch = branches.get(workflow);
      // A shared cell is built for its first workflow, and the others take it from there.
      if (branch && done.every(({ state }) => state === "passing")) {
        done.push(await buildCell(workshop, branch, cell, crew));
      }
    }
    return done;
  });
  const built = (await Promise.all(reports)).flat();

  const integrations = [];
  for (const [workflow, branch] of branches) {
    const rebuild = async (cell: ProjectCell): Promise<CellReport> => {
      const report = await buildCell(
        workshop,
        branch,
        cell,
        crew && { ...crew, change: undefined },
      );
      const earlier = built.findIndex(
        ({ id, workflow }) => id === cell.id && workflow === report.workflow,
      );
      const attempts = report.attempts + (built[earlier]?.attempts ?? 0);
      built[earlier < 0 ? built.length : earlier] = { ...report, attempts };
      return report;
    };
    const result = await integrate(workshop, workflow, branch, {
      rounds: limits.attempts,
      rebuild,
    });
    if (result) integrations.push(result);
  }
  return { agent: agent?.name, cells: built, integrations };
}

async function allPass({ project }: Workshop, choices: readonly Choice[]): Promise<boolean> {
  const { workflows } = await readStatus(project);
  const passing = new Set(
    workflows.flatMap(({ id, cells }) =>
      cells.filter(({ state }) => state === "passing").map((cell) => `${id} ${cell.id}`),
    ),
  );
  return choices.every(({ workflow, cell }) => passing.has(`${workflow.id} ${cell.id}`));
}
