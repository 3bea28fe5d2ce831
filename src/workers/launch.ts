import type { ProjectCell } from "../authoring/cells.js";
import { conductorOf } from "../authoring/conductors.js";
import { type Choice, distinctCells } from "../authoring/selection.js";
import { readWorkflowStatuses } from "../authoring/status.js";
import { Refusal } from "../project/refusal.js";
import { chooseStaff, type Hiring, type Staff } from "./agents/choose.js";
import { type Crew, crewOf, type CrewWish, refuseBrokenSandbox, testFirstIn } from "./crew.js";
import { type Crews, Dispatch } from "./dispatch.js";
import { conductInPlace, refuseInPlace } from "./in-place/conduct.js";
import { clearWrecks } from "./leftovers.js";
import {
  commitInputs,
  refusalOfUncommitted,
  refuseUnbuildable,
  reportDepthLimit,
  reportSubmodules,
  uncommittedInputs,
} from "./preflight.js";
import type { LaunchReport } from "./report-shape.js";
import { inRun, type Run } from "./run.js";
import { Conducting } from "./tree/conduct.js";
import type { Workshop } from "./workshop.js";

export interface Launch extends CrewWish {
  /** Commit the manifests and scaffolds that are only saved. */
  readonly commit?: boolean;
  /** Have the workers write in the user's checkout, and merge nothing. */
  readonly inPlace?: boolean;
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
  const uncommitted = await refuseUnready(workshop, choices, wish);
  const hiring = hiringOf(workshop, wish);
  const ids = distinctCells(choices).map(({ id }) => id);
  const staff = await chooseStaff((await needsAgents(workshop, choices, wish)) ? ids : [], hiring);
  await refuseBrokenSandbox(workshop);

  await clearWrecks(workshop);
  if (uncommitted.length > 0) await commitInputs(workshop, uncommitted);
  reportSubmodules(workshop);
  const tops = wish.inPlace ? [] : topsOf(workshop, choices);
  for (const top of tops) await top.open();

  wish.onStart?.();
  return inRun(workshop, async (run) => {
    const dispatch = new Dispatch(workshop, crewsOf(workshop, run, staff, wish));
    if (wish.inPlace) await conductInPlace(workshop, choices, dispatch);
    await Promise.all(tops.map((top) => top.conduct(dispatch)));
    const conductors = tops.flatMap((top) => top.reports());
    const agentsOf = (id: string): string[] | undefined => staff.get(id)?.map(({ name }) => name);
    return {
      agent: [...staff.values()][0]?.[0]?.name,
      cells: dispatch.cellReports(ids).map((cell) => ({ ...cell, agents: agentsOf(cell.id) })),
      integrations: dispatch.integrationReports(),
      conductors: conductors.length > 0 ? conductors : undefined,
    };
  });
}

/** Gives the files that are to be committed first. */
async function refuseUnready(
  workshop: Workshop,
  choices: readonly Choice[],
  wish: Launch,
): Promise<string[]> {
  const cells = distinctCells(choices);
  if (wish.change !== undefined && cells.length !== 1) {
    throw new Refusal("usage", "Name one cell to change: --change is for one at a time.");
  }
  refuseUnbuildable(workshop, cells);
  if (wish.inPlace) await refuseInPlace(workshop, choices, wish);
  // In place, workers see what is saved.
  if (wish.inPlace && !wish.commit) return [];
  const uncommitted = await uncommittedInputs(workshop, cells);
  if (uncommitted.length > 0 && !wish.commit)
    throw refusalOfUncommitted(uncommitted, wish.commandLine);
  return uncommitted;
}

/** A tree of conductors for each workflow that was launched. */
function topsOf(workshop: Workshop, choices: readonly Choice[]): Conducting[] {
  return [...new Set(choices.map(({ workflow }) => workflow))].map((workflow) => {
    const ids = choices.flatMap((choice) => (choice.workflow === workflow ? choice.cell.id : []));
    const conductor = conductorOf(workflow, workshop.project.settings.depth);
    reportDepthLimit(workshop, conductor);
    return new Conducting(workshop, conductor, new Set(ids));
  });
}

function hiringOf(workshop: Workshop, wish: Launch): Hiring {
  const {
    project: { settings },
    env,
  } = workshop;
  const byHand = {
    command: `${wish.commandLine} --agent me`,
    why: "gives you the worktree and the brief",
  };
  const attempts = wish.attempts ?? settings.attempts;
  const isTestFirst = testFirstIn(workshop, wish);
  return { flags: wish, settings, env, attempts, isAhead: wish.prepare, byHand, isTestFirst };
}

function crewsOf(workshop: Workshop, run: Run, staff: Staff, wish: Launch): Crews {
  const hiring = hiringOf(workshop, wish);
  const crewFor = (some: Staff, change?: string): Crew | undefined => {
    const crew = crewOf(workshop, run, some, { ...wish, change });
    return wish.prepare ? undefined : crew;
  };
  return {
    first: crewFor(staff, wish.change),
    forBlamed: async (cell) =>
      crewFor(wish.errand === "approve" ? new Map() : await staffAtHand(cell, hiring)),
    rounds: hiring.attempts,
  };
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
  const workflows = await readWorkflowStatuses(project);
  const built = new Set(
    workflows.flatMap(({ id, cells }) =>
      cells
        .filter(({ state, awaitsApproval }) => state === "passing" || awaitsApproval)
        .map((cell) => `${id} ${cell.id}`),
    ),
  );
  return choices.some(({ workflow, cell }) => !built.has(`${workflow.id} ${cell.id}`));
}
