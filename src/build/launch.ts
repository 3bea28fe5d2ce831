import { chooseAgents, type AgentRequest, type CellAgents } from "../agents/choose.js";
import { owesCrossCheck } from "../journal/jobs.js";
import { SECOND } from "../journal/roles.js";
import type { BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { conductorOf } from "../project/conductors.js";
import { distinctCells, type Choice } from "../project/selection.js";
import { readWorkflowStatuses } from "../status/status.js";
import { Refusal } from "../system/refusal.js";
import { announcementsOf, crossCheckIn } from "./cross-check/scope.js";
import { conductInPlace, refuseInPlace } from "./in-place/conduct.js";
import {
  launchSettingsOf,
  testFirstIn,
  type LaunchSettings,
  type WorkerOptions,
} from "./launch-settings.js";
import { clearAbandonedJobs } from "./leftovers.js";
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
import { refuseBrokenSandbox, warningOnSandbox } from "./sandbox-trial.js";
import { CellScheduler, type SchedulerSettings } from "./scheduler.js";
import { Conducting } from "./tree/conduct.js";

export interface LaunchOptions extends WorkerOptions {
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
  context: BuildContext,
  choices: readonly Choice[],
  options: LaunchOptions,
): Promise<LaunchReport> {
  const uncommitted = await refuseUnready(context, choices, options);
  const request = agentRequestOf(context, options);
  const ids = distinctCells(choices).map(({ id }) => id);
  const cellAgents = chooseAgents(
    (await needsAgents(context, choices, options)) ? ids : [],
    request,
  );
  await refuseBrokenSandbox(context);
  const unconfined = warningOnSandbox(context);
  if (unconfined) context.warn(unconfined);

  await clearAbandonedJobs(context);
  if (uncommitted.length > 0) await commitInputs(context, uncommitted);
  reportSubmodules(context);
  const tops = options.inPlace ? [] : topsOf(context, choices);
  for (const top of tops) await top.open();

  options.onStart?.();
  return inRun(context, async (run) => {
    const settings = schedulerSettingsOf(context, run, cellAgents, options);
    const { first } = settings;
    if (first)
      announcementsOf(cellAgents, (cell) => first.crossCheckOf(cell)).forEach((line) =>
        context.report(line),
      );
    const scheduler = new CellScheduler(context, settings);
    if (options.inPlace) await conductInPlace(context, choices, scheduler);
    await Promise.all(tops.map((top) => top.conduct(scheduler)));
    const conductors = tops.flatMap((top) => top.reports());
    const agentsOf = (id: string): string[] | undefined =>
      cellAgents
        .get(id)
        ?.filter(
          ({ role, name }, index, all) =>
            role !== SECOND || all.findIndex((one) => one.name === name) === index,
        )
        .map(({ name }) => name);
    return {
      agent: [...cellAgents.values()][0]?.[0]?.name,
      cells: scheduler.cellReports(ids).map((cell) => ({ ...cell, agents: agentsOf(cell.id) })),
      integrations: scheduler.integrationReports(),
      conductors: conductors.length > 0 ? conductors : undefined,
    };
  });
}

/** Gives the files that are to be committed first. */
async function refuseUnready(
  context: BuildContext,
  choices: readonly Choice[],
  options: LaunchOptions,
): Promise<string[]> {
  const cells = distinctCells(choices);
  if (options.change !== undefined && cells.length !== 1) {
    throw new Refusal("usage", "Name one cell to change: --change is for one at a time.");
  }
  refuseUnbuildable(context, cells);
  if (options.inPlace) await refuseInPlace(context, choices, options);
  // In place, workers see what is saved.
  if (options.inPlace && !options.commit) return [];
  const uncommitted = await uncommittedInputs(context, cells);
  if (uncommitted.length > 0 && !options.commit)
    throw refusalOfUncommitted(uncommitted, options.commandLine);
  return uncommitted;
}

/** A tree of conductors for each workflow that was launched. */
function topsOf(context: BuildContext, choices: readonly Choice[]): Conducting[] {
  return [...new Set(choices.map(({ workflow }) => workflow))].map((workflow) => {
    const ids = choices.flatMap((choice) => (choice.workflow === workflow ? choice.cell.id : []));
    const conductor = conductorOf(workflow, context.project.settings.depth);
    reportDepthLimit(context, conductor);
    return new Conducting(context, conductor, new Set(ids));
  });
}

function agentRequestOf(context: BuildContext, options: LaunchOptions): AgentRequest {
  const {
    project: { settings },
    env,
  } = context;
  const byHand = {
    command: `${options.commandLine} --agent me`,
    why: "gives you the worktree and the brief",
  };
  const attempts = options.attempts ?? settings.attempts;
  const isTestFirst = testFirstIn(context, options);
  const scopeOf = crossCheckIn(context, options);
  const wantsSecond: AgentRequest["wantsSecond"] = (cell, first) =>
    scopeOf(cell, first) !== undefined;
  return {
    flags: options,
    settings,
    env,
    attempts,
    isAhead: options.prepare,
    byHand,
    isTestFirst,
    wantsSecond,
  };
}

function schedulerSettingsOf(
  context: BuildContext,
  run: Run,
  cellAgents: CellAgents,
  options: LaunchOptions,
): SchedulerSettings {
  const request = agentRequestOf(context, options);
  const settingsFor = (some: CellAgents, change?: string): LaunchSettings | undefined => {
    const launch = launchSettingsOf(context, run, some, { ...options, change });
    return options.prepare ? undefined : launch;
  };
  return {
    first: settingsFor(cellAgents, options.change),
    forBlamed: (cell) =>
      settingsFor(options.mode === "approve" ? new Map() : agentsAtHand(cell, request)),
    rounds: request.attempts,
  };
}

/** A cell that the integration test blames stays pending where its agent is missing. */
function agentsAtHand(cell: ProjectCell, request: AgentRequest): CellAgents {
  try {
    return chooseAgents([cell.id], request);
  } catch (error) {
    if (error instanceof Refusal) return new Map();
    throw error;
  }
}

async function needsAgents(
  { project, journal }: BuildContext,
  choices: readonly Choice[],
  { mode, change }: LaunchOptions,
): Promise<boolean> {
  if (mode !== undefined || change !== undefined) return mode !== "approve";
  const workflows = await readWorkflowStatuses(project);
  const built = new Set(
    workflows.flatMap(({ id, cells }) =>
      cells
        .filter(({ state, awaitsApproval }) => state === "passing" || awaitsApproval)
        .map((cell) => `${id} ${cell.id}`),
    ),
  );
  return choices.some(({ workflow, cell }) => {
    if (journal.read().mail.disputeOn(cell.id, cell.digest)) return false;
    const job = journal.read().jobOf(cell.id);
    return (
      !built.has(`${workflow.id} ${cell.id}`) ||
      (job?.contract === cell.digest && owesCrossCheck(job))
    );
  });
}
