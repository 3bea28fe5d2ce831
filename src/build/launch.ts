import { chooseAgents, type AgentRequest, type CellAgents } from "../agents/choose.js";
import { waitForPackedRefs } from "../git/locks.js";
import { owesCrossCheck } from "../journal/jobs.js";
import { SECOND } from "../journal/roles.js";
import type { BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { conductorOf, workflowsWithin } from "../project/conductors.js";
import { scenariosAbout, scenariosNamed } from "../project/scenarios.js";
import { distinctCells, type Choice } from "../project/selection.js";
import { readWorkflowStatuses } from "../status/status.js";
import { listed } from "../syntax/words.js";
import { Refusal } from "../system/refusal.js";
import { refuseBranchesInTheWay, withWantedPrefix } from "./branch-prefix.js";
import { announcementsOf, crossCheckIn } from "./cross-check/scope.js";
import { HookRefusal } from "./hooks/hook.js";
import { refuseBrokenCommits, refuseObjectingHooks, warningsOnHooks } from "./hooks/trial.js";
import { conductInPlace, refuseInPlace } from "./in-place/conduct.js";
import {
  commitInputs,
  refusalOfUncommitted,
  uncommittedInputs,
  type Uncommitted,
} from "./inputs.js";
import type { HandOver } from "./integrate.js";
import {
  launchSettingsOf,
  testFirstIn,
  type LaunchSettings,
  type WorkerOptions,
} from "./launch-settings.js";
import { clearAbandonedJobs } from "./leftovers.js";
import { refuseUnbuildable, reportDepthLimit, reportSubmodules } from "./preflight.js";
import type { LaunchReport } from "./report-shape.js";
import { inRun, type Run } from "./run.js";
import { refuseBrokenSandbox, warningOnSandbox } from "./sandbox-trial.js";
import { CellScheduler, type SchedulerSettings } from "./scheduler.js";
import { tryToolchain } from "./toolchain-trial.js";
import { Conducting } from "./tree/conduct.js";

export interface LaunchOptions extends WorkerOptions {
  /** Commit the manifests and scaffolds that are only saved. */
  readonly commit?: boolean;
  /** Have the workers write in the user's checkout, and merge nothing. */
  readonly inPlace?: boolean;
  /** The name of a scenario whose wrong value goes to the workers of the cells that made it. */
  readonly scenario?: string;
  /** Do all but start the workers. */
  readonly prepare?: boolean;
  /** Called once nothing more can be refused, before any cell is started. */
  readonly onStart?: () => void;
  /** The command line that names these cells, for advice on how to go on. */
  readonly commandLine: string;
}

/** Builds each of these cells that does not pass yet. Every refusal comes before any worker. */
export async function launch(
  given: BuildContext,
  choices: readonly Choice[],
  options: LaunchOptions,
): Promise<LaunchReport> {
  const handOver = handOverOf(given, choices, options);
  const uncommitted = await refuseUnready(given, choices, options);
  const request = agentRequestOf(given, options);
  const ids = distinctCells(choices).map(({ id }) => id);
  const hasWork = options.scenario !== undefined || (await needsAgents(given, choices, options));
  const cellAgents = chooseAgents(hasWork ? ids : [], request);
  await refuseBrokenSandbox(given);
  const warnings = hasWork ? await tryToolchain(given, distinctCells(choices)) : [];
  const unconfined = warningOnSandbox(given);
  if (unconfined) given.warn(unconfined);

  await clearAbandonedJobs(given);
  const [firstToBuild] = distinctCells(choices).filter(({ id }) => cellAgents.has(id));
  const context = await prepareRepository(given, uncommitted, firstToBuild, options);
  reportSubmodules(context);
  const tops = options.inPlace ? [] : topsOf(context, choices);
  for (const top of tops) await top.open();

  options.onStart?.();
  return inRun(context, async (run) => {
    const settings = { ...schedulerSettingsOf(context, run, ids, cellAgents, options), handOver };
    for (const warning of warnings) context.warn(warning);
    const { first } = settings;
    if (first)
      announcementsOf(cellAgents, (cell) => first.crossCheckOf(cell)).forEach((line) =>
        context.report(line),
      );
    const scheduler = new CellScheduler(context, settings);
    if (options.inPlace) await conductInPlace(context, choices, scheduler);
    await Promise.all(tops.map((top) => top.conduct(scheduler)));
    await scheduler.catchUpOnOthers();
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
      scenarios: scheduler.scenarioReports(),
      conductors: conductors.length > 0 ? conductors : undefined,
    };
  });
}

function handOverOf(
  { project }: BuildContext,
  choices: readonly Choice[],
  { scenario, prepare }: LaunchOptions,
): HandOver | undefined {
  if (scenario === undefined) return undefined;
  const workflows = [...new Set(choices.map(({ workflow }) => workflow))].flatMap(workflowsWithin);
  scenariosNamed(scenariosAbout(project, workflows), scenario);
  return prepare ? undefined : { scenario, cells: new Set(choices.map(({ cell }) => cell.id)) };
}

/** Gives what is not committed, where `--commit` is to mend that. */
async function refuseUnready(
  context: BuildContext,
  choices: readonly Choice[],
  options: LaunchOptions,
): Promise<Uncommitted | undefined> {
  const cells = distinctCells(choices);
  if (options.change !== undefined && cells.length !== 1) {
    throw new Refusal("usage", "Name one cell to change: --change is for one at a time.");
  }
  refuseUnbuildable(context, cells);
  if (options.inPlace) await refuseInPlace(context, choices, options);
  // In place, workers see what is saved.
  if (options.inPlace && !options.commit) return undefined;
  if (!options.inPlace) await refuseBranchesInTheWay(context);
  // An approval starts no worker, and its cell's contract is the one that it was built for.
  if (options.mode === "approve") return undefined;
  const uncommitted = await uncommittedInputs(context, cells);
  if (options.commit) return uncommitted;
  const refusal = refusalOfUncommitted(uncommitted, options.commandLine);
  if (refusal) throw refusal;
  return undefined;
}

/** Does what `--commit` asks, and refuses where git would not take a worker's code for `cell`. */
async function prepareRepository(
  context: BuildContext,
  uncommitted: Uncommitted | undefined,
  cell: ProjectCell | undefined,
  { inPlace, commandLine }: LaunchOptions,
): Promise<BuildContext> {
  const { ours = [], theirs = [], others = [] } = uncommitted ?? {};
  const isBuilt = cell !== undefined && !inPlace;
  if (isBuilt || ours.length > 0) {
    await waitForPackedRefs(context.repository, context);
    await refuseBrokenCommits(context);
    for (const warning of await warningsOnHooks(context)) context.warn(warning);
  }
  const refusal = refusalOfUncommitted({ ours: [], theirs, others }, commandLine);
  if (ours.length > 0) {
    await commitInputs(context, ours).catch((error: unknown) => {
      // A hook that compiles the project misses the user's files, which the generated ones import.
      throw refusal && error instanceof HookRefusal ? refusal : error;
    });
  }

  if (refusal && !inPlace) throw refusal;
  const left = [...theirs, ...others];
  if (ours.length > 0 && left.length > 0) context.report(`Left uncommitted: ${listed(left)}.`);
  if (isBuilt) await refuseObjectingHooks(context, cell);
  return inPlace ? context : withWantedPrefix(context);
}

/** A tree of conductors for each workflow that was launched. */
function topsOf(context: BuildContext, choices: readonly Choice[]): Conducting[] {
  return [...new Set(choices.map(({ workflow }) => workflow))].map((workflow) => {
    const ids = choices.flatMap((choice) => (choice.workflow === workflow ? choice.cell.id : []));
    const conductor = conductorOf(workflow, context.project.settings);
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
  launched: readonly string[],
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
    launched,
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
