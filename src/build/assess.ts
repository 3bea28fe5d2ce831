import { INTEGRATION_CHECK } from "../gate/integration.js";
import { filesBehind, verificationOf, type VerificationState } from "../gate/verification.js";
import { verifyAllAt, verifyAt } from "../gate/verify.js";
import type { Lineage } from "../git/branch-names.js";
import { readCommitted } from "../git/committed-files.js";
import { mergeBase } from "../git/repository.js";
import type { Failure } from "../journal/events.js";
import { FEEDBACK_SENDER } from "../journal/message-events.js";
import { SCENARIO_CHECK } from "../journal/scenario-check.js";
import type { Workflow } from "../manifest/workflow.js";
import type { BuildContext } from "../project/build-context.js";
import { cellIdsOf, type ProjectCell } from "../project/cells.js";
import { collectionsIn, collects } from "../project/conductors.js";
import { hasSameCode, laterDelivery } from "./cell-branch.js";
import type { CollectingBranch } from "./collecting.js";
import { mergeCell } from "./merge.js";

/** Whether a cell needs a worker. Code that exists is tried, or borrowed, before one is paid for. */
export async function assess(
  context: BuildContext,
  collecting: CollectingBranch,
  cell: ProjectCell,
): Promise<VerificationState> {
  const tip = await collecting.tip();
  const known = await verificationAt(context, tip, cell);
  if (known.kind === "passing") return known;
  if (await adopt(context, collecting, cell)) return { kind: "passing" };
  return tryUnknown(context, tip, cell, known);
}

/** Tries code that is not known to pass in a commit, unless that could tell nothing new. */
export async function tryUnknown(
  context: BuildContext,
  tip: string,
  cell: ProjectCell,
  known: VerificationState,
): Promise<VerificationState> {
  if (known.kind === "unwritten" || known.kind === "stale" || known.kind === "unchecked")
    return known;
  // The cell's own checks passed when it was blamed from outside, and would pass again.
  const outside = [INTEGRATION_CHECK, SCENARIO_CHECK, FEEDBACK_SENDER];
  if (known.kind === "failing" && outside.includes(known.failure.check)) return known;
  const { failure, warnings } = await verifyAt(context, tip, cell);
  if ((await verificationAt(context, tip, cell)).kind === "unchecked") return { kind: "unchecked" };
  return failure ? { kind: "failing", failure } : { kind: "passing", warnings };
}

/** What the journal knows of a cell as it is in a commit. */
export async function verificationAt(
  context: BuildContext,
  commit: string,
  cell: ProjectCell,
): Promise<VerificationState> {
  const { repository, journal } = context;
  const read = await readCommitted(repository, commit, filesBehind(cell, journal.read()));
  return verificationOf(cell, read, journal.read());
}

/** The same for many cells, in one call of git. */
export async function verificationsAt(
  { repository, journal }: BuildContext,
  commit: string,
  cells: readonly ProjectCell[],
): Promise<Map<ProjectCell, VerificationState>> {
  const files = cells.flatMap((cell) => filesBehind(cell, journal.read()));
  const read = await readCommitted(repository, commit, files);
  return new Map(cells.map((cell) => [cell, verificationOf(cell, read, journal.read())]));
}

/** The cells of these workflows, at any depth. */
export function cellsIn({ cells }: BuildContext, workflows: readonly Workflow[]): ProjectCell[] {
  return [...new Set(workflows.flatMap(cellIdsOf))].flatMap((id) => cells.get(id) ?? []);
}

/** Those of them that are not known to pass in a commit. */
export async function unfinishedAt(
  context: BuildContext,
  commit: string,
  ...workflows: Workflow[]
): Promise<ProjectCell[]> {
  const known = await verificationsAt(context, commit, cellsIn(context, workflows));
  return [...known].flatMap(([cell, { kind }]) => (kind === "passing" ? [] : cell));
}

/** Judges those of these cells that have no verdict in a commit. Gives the failures, old and new. */
export async function verifyUnverifiedAt(
  context: BuildContext,
  commit: string,
  cells: readonly ProjectCell[],
): Promise<Map<ProjectCell, Failure>> {
  const known = await verificationsAt(context, commit, cells);
  const unverified = cells.filter((cell) => known.get(cell)?.kind === "unverified");
  const verdicts = await verifyAllAt(context, commit, unverified);
  return new Map(
    [...known].flatMap(([cell, state]) => {
      const failure = state.kind === "failing" ? state.failure : verdicts.get(cell)?.failure;
      return failure ? [[cell, failure] as const] : [];
    }),
  );
}

/** Takes the cell from another conductor's branch, if it was verified there. */
export async function adopt(
  context: BuildContext,
  collecting: CollectingBranch,
  cell: ProjectCell,
  isSource: (lineage: Lineage) => boolean = () => true,
): Promise<boolean> {
  const { project, repository } = context;
  if (cell.workflows.length === 1) return false;
  for (const collection of await collectionsIn(project, repository)) {
    const { branch, lineage, tip: commit } = collection;
    if (branch === collecting.name || !collects(collection, cell) || !isSource(lineage)) continue;
    await verifyUsersAt(context, commit, [cell]);
    if ((await verificationAt(context, commit, cell)).kind !== "passing") continue;
    const tip = await collecting.tip();
    const fork = await mergeBase(repository, tip, commit);
    if (fork === undefined) continue;
    // Code that has changed on this branch since the two parted is someone's work. It gives way
    // only to a later worker's in the same tree, which is to end up with one version.
    const isUntouched = await hasSameCode(context, cell, fork, tip);
    const isKin = lineage[0] === collecting.workflowId;
    if (!isUntouched && !(isKin && (await laterDelivery(context, cell, tip, commit)) === commit))
      continue;
    const base = isUntouched ? fork : tip;
    if (!(await mergeCell(context, collecting, cell, { base, commit }))) return true;
  }
  return false;
}

/**
 * A verdict holds for one version of a helper's file, which another helper may have changed since.
 * This verifies again those of these cells whose verdict that has voided, and gives the failures.
 */
export function verifyUsersAt(
  context: BuildContext,
  commit: string,
  cells: readonly ProjectCell[],
  helpers: readonly ProjectCell[] = [...context.cells.values()],
): Promise<Map<ProjectCell, Failure>> {
  const files = new Set(helpers.flatMap(({ isHelper, files }) => (isHelper ? files.source : [])));
  const ledger = context.journal.read();
  const users = cells.filter(({ id }) =>
    ledger.verdictsOf(id).some(({ sharedFiles }) => sharedFiles.some((file) => files.has(file))),
  );
  return verifyUnverifiedAt(context, commit, users);
}
