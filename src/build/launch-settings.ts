import type { Agent } from "../agents/agent.js";
import { writerAmong, type AgentFlags, type CellAgents } from "../agents/choose.js";
import { namesCell, settingFor } from "../agents/settings.js";
import type { CrossCheckScope } from "../journal/cross-check.js";
import { ROLES, SECOND, type WorkerRole } from "../journal/roles.js";
import type { BuildContext } from "../project/build-context.js";
import { type Settings } from "../project/settings.js";
import { Refusal } from "../system/refusal.js";
import { crossCheckIn } from "./cross-check/scope.js";
import { warningsOn, type Limits } from "./limits.js";
import type { Run } from "./run.js";

/** What flags may say of a launch's workers, over the settings. */
export interface WorkerOptions extends AgentFlags, Partial<Omit<Limits, "attemptTurns">> {
  readonly jobs?: number;
  readonly attempts?: number;
  readonly review?: boolean;
  readonly tdd?: boolean;
  /** True for every cell that is built, and false for none. */
  readonly crossCheck?: boolean;
  /** What is to behave differently in the one cell that is named. */
  readonly change?: string;
  /** Takes up each cell's last job: to merge what is held for review, or to give it a new worker. */
  readonly mode?: "approve" | "retry";
}

/** What the jobs of one launch share. */
export interface LaunchSettings extends Pick<WorkerOptions, "change" | "mode"> {
  readonly run: Run;
  readonly jobs: number;
  readonly attempts: number;
  /** Undefined where the launch is to start no worker on this cell. By default, of its first role. */
  agentFor(cell: string, attempt: number, role?: WorkerRole): Agent | undefined;
  isTestFirst(cell: string): boolean;
  /** Undefined where the cell gets no second worker. */
  crossCheckOf(cell: string): CrossCheckScope | undefined;
  limitsOf(cell: string): Limits;
  wantsReview(cell: string): boolean;
}

export function launchSettingsOf(
  context: BuildContext,
  run: Run,
  cellAgents: CellAgents,
  options: WorkerOptions,
): LaunchSettings {
  const { settings } = context.project;
  const isTestFirst = testFirstIn(context, options);
  const scopeOf = crossCheckIn(context, options);
  for (const warning of warningsOnAgents(context, cellAgents, options)) context.warn(warning);
  return {
    run,
    change: options.change,
    mode: options.mode,
    jobs: options.jobs ?? settings.jobs,
    attempts: options.attempts ?? settings.attempts,
    agentFor(cell, attempt, role = cellAgents.get(cell)?.[0]?.role) {
      const agents = cellAgents.get(cell)?.filter((agent) => agent.role === role);
      return agents?.slice(0, attempt).at(-1);
    },
    isTestFirst: (cell) =>
      cellAgents.get(cell)?.some(({ role }) => role && role !== SECOND) ?? isTestFirst(cell),
    crossCheckOf(cell) {
      const agents = cellAgents.get(cell) ?? [];
      const first = agents.some(({ role }) => role === SECOND) ? writerAmong(agents) : undefined;
      return first && scopeOf(cell, first);
    },
    limitsOf: (cell) => limitsOf(settings, options, cell),
    wantsReview: (cell) => options.review ?? settingFor(settings, cell, "review") ?? false,
  };
}

/** Which cells are built test-first. Unless a setting says otherwise, a cycle that has begun goes on. */
export function testFirstIn(
  { project, journal, cells }: BuildContext,
  options: WorkerOptions,
): (cell: string) => boolean {
  const isAsked = options.tdd === true || ROLES.some((role) => options[role] !== undefined);
  // As of now, so that a cell keeps its mode for the whole launch.
  const begun = journal
    .read()
    .allJobs()
    .filter(({ start, end }) => start.tdd && end?.result !== "merged")
    .map(({ start }) => start.cell);
  const { settings } = project;
  return (cell) => {
    if (options.mode === "approve") return begun.includes(cell);
    const isWanted = isAsked || (settingFor(settings, cell, "tdd") ?? begun.includes(cell));
    const language = cells.get(cell)?.language;
    if (!isWanted || !language) return isWanted;
    throw new Refusal(
      "usage",
      `Test-first mode is for TypeScript cells: a verify command for ${language.name} cannot tell a failing test from a broken one.`,
    );
  };
}

/** Each limit that cannot hold its agent, and each setting that names no cell. */
export function warningsOnAgents(
  { project, cells }: BuildContext,
  cellAgents: CellAgents,
  options: WorkerOptions,
): string[] {
  const { settings } = project;
  const unheld = [...cellAgents].flatMap(([cell, agents]) =>
    agents.flatMap((agent) => warningsOn(agent, limitsOf(settings, options, cell))),
  );
  const idle = Object.keys(settings.perCell)
    .filter((pattern) => ![...cells.keys()].some((id) => namesCell(pattern, id)))
    .map((pattern) => `"${pattern}", under perCell in the settings, names no cell.`);
  return [...new Set(unheld), ...idle];
}

function limitsOf(settings: Settings, options: WorkerOptions, cell: string): Limits {
  return {
    attemptTurns: settings.attemptTurns,
    cellTurns: options.cellTurns ?? settingFor(settings, cell, "cellTurns"),
    cellDollars: options.cellDollars ?? settingFor(settings, cell, "cellDollars"),
    runTurns: options.runTurns ?? settings.runTurns,
    runDollars: options.runDollars ?? settings.runDollars,
  };
}
