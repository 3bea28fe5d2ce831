import type { ProjectCell } from "../authoring/cells.js";
import { type Choice, distinctCells } from "../authoring/selection.js";
import { readStatus } from "../authoring/status.js";
import { Refusal } from "../project/refusal.js";
import { chooseStaff, type Hiring, type Staff } from "./agents/choose.js";
import { buildCell } from "./build.js";
import { CollectingBranch } from "./collecting.js";
import { type Crew, crewOf, type CrewWish, refuseBrokenSandbox } from "./crew.js";
import { integrate } from "./integrate.js";
import { clearWrecks } from "./leftovers.js";
import {
  commitInputs,
  refusalOfUncommitted,
  refuseUnbuildable,
  reportSubmodules,
  uncommittedInputs,
} from "./preflight.js";
import type { CellReport, LaunchReport } from "./report-shape.js";
import { inRun } from "./run.js";
import type { Workshop } from "./workshop.js";

export interface Launch extends CrewWish {
  /** Commit the manifests and scaffolds that are only saved. */
  readonly commit?: boolean;
  /** Do all but start the workers. */
  readonly prepare?: boolean;
  /** Called once nothing more can be refused, before any cell is started. */
  readonly onStart?: () => void;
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
  const attempts = wish.attempts ?? settings.attempts;
  const hiring = { flags: wish, settings, env, attempts, isAhead: wish.prepare, byHand };
  const ids = (await needsAgents(workshop, choices, wish)) ? cells.map(({ id }) => id) : [];
  const staff = await chooseStaff(ids, hiring);
  await refuseBrokenSandbox(workshop);

  await clearWrecks(workshop);
  if (uncommitted.length > 0) await commitInputs(workshop, uncommitted);
  reportSubmodules(workshop);
  const branches = new Map(
    choices.map(({ workflow }) => [workflow, new CollectingBranch(workshop, workflow.id)]),
  );
  for (const branch of branches.values()) await branch.takeInHead();

  wish.onStart?.();
  return inRun(workshop, async (run) => {
    const crewFor = (some: Staff, change?: string): Crew | undefined => {
      const crew = crewOf(workshop, run, some, { ...wish, change });
      return wish.prepare ? undefined : crew;
    };
    const crew = crewFor(staff, wish.change);
    const reports = cells.map(async (cell) => {
      const done: CellReport[] = [];
      const agents = staff.get(cell.id)?.map(({ name }) => name);
      for (const { workflow } of choices.filter((choice) => choice.cell === cell)) {
        const branch = branches.get(workflow);
        // A shared cell is built for its first workflow, and the others take it from there.
        if (branch && done.every(({ state }) => state === "passing")) {
          done.push({ ...(await buildCell(workshop, branch, cell, crew)), agents });
        }
      }
      return done;
    });
    const built = (await Promise.all(reports)).flat();

    const integrations = [];
    for (const [workflow, branch] of branches) {
      const rebuild = async (cell: ProjectCell): Promise<CellReport> => {
        const some = wish.errand === "approve" ? new Map() : await staffAtHand(cell, hiring);
        const report = await buildCell(workshop, branch, cell, crewFor(some));
        const earlier = built.findIndex(
          ({ id, workflow }) => id === cell.id && workflow === report.workflow,
        );
        const attempts = report.attempts + (built[earlier]?.attempts ?? 0);
        const usage = [...(built[earlier]?.usage ?? []), ...(report.usage ?? [])];
        built[earlier < 0 ? built.length : earlier] = { ...report, attempts, usage };
        return report;
      };
      const result = await integrate(workshop, workflow, branch, { rounds: attempts, rebuild });
      if (result) integrations.push(result);
    }
    return { agent: [...staff.values()][0]?.[0]?.name, cells: built, integrations };
  });
}

/** A cell that the integration test blames stays pending where its agent is missing. */
async function staffAtHand(cell: ProjectCell, hiring: Hiring): Promise<Staff> {
  try {
    return await chooseStaff([cell.id], hiring);
  } catch (error) {
    if (error instanceof Refusal) return new Map();
    throw error;
  }
}

async function needsAgents(
  { project }: Workshop,
  choices: readonly Choice[],
  { errand, change }: Launch,
): Promise<boolean> {
  if (errand !== undefined || change !== undefined) return errand !== "approve";
  const { workflows } = await readStatus(project);
  const built = new Set(
    workflows.flatMap(({ id, cells }) =>
      cells
        .filter(({ state, awaitsApproval }) => state === "passing" || awaitsApproval)
        .map((cell) => `${id} ${cell.id}`),
    ),
  );
  return choices.some(({ workflow, cell }) => !built.has(`${workflow.id} ${cell.id}`));
}
