// The flags, the launch and the report that `work`, `retry` and `approve` have in common.
import * as z from "zod";
import { AGENT_NAMES } from "../../agents/registry.js";
import { launch, type LaunchOptions } from "../../build/launch.js";
import { progressTableOf } from "../../build/progress-table.js";
import type { CellReport, LaunchReport } from "../../build/report-shape.js";
import { describeScenario } from "../../gate/scenarios/words.js";
import { describeIntegration } from "../../gate/verdict.js";
import { findRepository, requireRepository } from "../../git/repository.js";
import type { Role } from "../../journal/roles.js";
import { describeSpending, spendingOf } from "../../journal/usage.js";
import { buildContextOf, type BuildContext } from "../../project/build-context.js";
import { workflowsWithin } from "../../project/conductors.js";
import { withHelpers, type Choice } from "../../project/selection.js";
import { adviceOn } from "../../status/advice.js";
import { readStatus } from "../../status/status.js";
import { describeVouching } from "../../status/vouching-words.js";
import { viewOf, withVouching } from "../../status/vouching.js";
import { idWord } from "../../system/shell-word.js";
import type { Context, Outcome } from "../command.js";
import { NEGATABLE } from "../parameters.js";
import { MARKS } from "./table.js";
import { resolveFreshTargets } from "./targets.js";

const REDRAW_MS = 250;

const count = z.int().min(1).optional();
const amount = z.number().positive().optional();

const agentAs = (role: Role): z.ZodOptional<z.ZodString> =>
  z.string().min(1).optional().describe(`the ${role}'s agent, or agent:model; it implies --tdd`);

export const WORKER_FLAGS = {
  agent: z
    .enum(AGENT_NAMES)
    .optional()
    .describe("who writes the cells; by default, the first at hand"),
  agentCommand: z
    .string()
    .min(1)
    .optional()
    .describe(
      "a shell command to use as the agent, with the brief on its stdin; or the program of acp",
    ),
  model: z.string().min(1).optional().describe("the agent's model"),
  attempts: count.describe("how many workers may try each cell; by default, 3"),
  cellTurns: count.describe("the most turns for each cell"),
  cellDollars: amount.describe("the most money for each cell"),
  review: z.boolean().optional().describe("hold each verified cell until you approve it"),
  tdd: z
    .boolean()
    .optional()
    .describe("build test-first, with an architect, a tester, a coder and a refactorer"),
  crossCheck: z
    .boolean()
    .optional()
    .describe("have a second worker write every cell, and compare; --no-cross-check for none")
    .register(NEGATABLE),
  crossCheckWith: z
    .string()
    .min(1)
    .optional()
    .describe("the second worker's agent, or agent:model"),
  architect: agentAs("architect"),
  tester: agentAs("tester"),
  coder: agentAs("coder"),
  refactorer: agentAs("refactorer"),
};

export const RUN_FLAGS = {
  jobs: count.describe("how many agents work at once; by default, 4"),
  runTurns: count.describe("the most turns for all cells together"),
  runDollars: amount.describe("the most money for all cells together, by default 20"),
};

export function describeLaunch({
  cells,
  integrations = [],
  scenarios = [],
  conductors = [],
}: LaunchReport): string {
  const distinct = new Map(cells.map((cell) => [`${cell.id} ${cell.state}`, cell]));
  const built = cells.filter(({ attempts }) => attempts > 0);
  for (const cell of built) distinct.set(`${cell.id} ${cell.state}`, cell);

  // Whatever stopped many cells at once, such as a refused key, is said once.
  const groups = new Map<unknown, [CellReport, ...CellReport[]]>();
  for (const cell of distinct.values()) {
    const key = cell.state === "pending" && !cell.evidence ? cell.message : cell;
    groups.set(key, [...(groups.get(key) ?? []), cell] as [CellReport, ...CellReport[]]);
  }
  const lines = [
    ...[...groups.values()].map(describeGroup),
    ...integrations.map(describeIntegration),
    ...scenarios.map(describeScenario),
    ...conductors.map(({ workflow, state, message }) => `${MARKS[state]} ${workflow}: ${message}`),
  ];
  if (cells.filter(({ usage }) => usage?.length).length > 1)
    lines.push(`In all: ${spentOn(cells)}`);
  return lines.join("\n") || "No cell was launched.";
}

function describeGroup(group: [CellReport, ...CellReport[]]): string {
  const [{ state, message }] = group;
  const vouching = group.length === 1 && describeVouching(group[0]);
  const warnings = group.flatMap(({ warnings = [] }) => warnings).map((one) => `Warning: ${one}`);
  const text = [message, vouching, ...warnings, spentOn(group)]
    .filter(Boolean)
    .join("\n")
    .replaceAll("\n", "\n    ");
  return `${MARKS[state]} ${group.map(({ id }) => id).join(", ")}: ${text}`;
}

function spentOn(cells: readonly CellReport[]): string {
  return describeSpending(spendingOf(cells.flatMap(({ usage = [] }) => usage)));
}

interface Order extends Omit<LaunchOptions, "commandLine"> {
  readonly targets: readonly string[];
  readonly workflow?: string;
}

/** Narrows the cells that were named to those that are launched, and may refuse. */
export type Narrow = (
  build: BuildContext,
  choices: readonly Choice[],
) => Promise<readonly Choice[]>;

export async function launchCells(
  { targets, workflow, ...options }: Order,
  context: Context,
  narrow?: Narrow,
): Promise<Outcome<LaunchReport>> {
  const { project, choices: named, errors } = await resolveFreshTargets(targets, context, workflow);
  if (errors.length > 0) return { data: { cells: [] }, findings: errors };

  const build = buildContextOf(project, await requireRepository(project.root), context);
  // A change, an approval and another try are meant for the cell that is named, and for no other.
  const isForOne = options.change !== undefined || options.mode !== undefined;
  const chosen = (await narrow?.(build, named)) ?? withoutParts(named);
  const choices = isForOne ? chosen : withHelpers(chosen);
  // A cell is tried again, or approved, where it was tried last.
  const last = options.mode && build.journal.read().jobOf(choices[0]?.cell.id ?? "");
  const inPlace = options.inPlace ?? (last && last.start.baseline !== undefined);
  const commandLine = [
    "mycelium work",
    ...targets.map(idWord),
    ...(inPlace ? ["--in-place"] : []),
  ].join(" ");
  const { show } = context;
  const board = progressTableOf(build.journal, new Set(choices.map(({ cell }) => cell.id)));
  const redraw = show && setInterval(() => show(board()), REDRAW_MS);
  const data = await launch(build, choices, { ...options, inPlace, commandLine }).finally(() => {
    clearInterval(redraw);
    show?.([]);
  });
  const allowed = options.prepare ? ["passing", "working", "pending"] : ["passing", "working"];
  const { integrations = [], scenarios = [], conductors = [] } = data;
  const isWhole =
    options.prepare === true ||
    (integrations.every(({ passed }) => passed) &&
      scenarios.every(({ state }) => state !== "failing") &&
      conductors.every(({ state }) => state !== "failing"));
  const ok =
    isWhole && data.cells.every((cell) => cell.awaitsApproval ?? allowed.includes(cell.state));
  // Read again, since a launch may rename the branches.
  const view = await viewOf(project, await findRepository(project.root), build.journal.read());
  const cells = data.cells.map((cell) => withVouching(cell, build.cells.get(cell.id), view));
  return {
    data: { ...data, cells },
    ok,
    next: adviceOn(await readStatus(project, choices[0]?.workflow)),
  };
}

/** A sub-workflow that is launched together with its parent is built as a part of that. */
function withoutParts(choices: readonly Choice[]): Choice[] {
  const launched = [...new Set(choices.map(({ workflow }) => workflow))];
  const parts = new Map(launched.map((one) => [one, workflowsWithin(one).slice(0, -1)]));
  return choices.filter(
    ({ workflow, cell }) =>
      !choices.some(
        (other) => other.cell === cell && parts.get(other.workflow)?.includes(workflow),
      ),
  );
}
