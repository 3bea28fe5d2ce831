import { parentBranchOf } from "../git/branch-names.js";
import type { Ledger } from "../journal/ledger.js";
import { cellIdsOf } from "../project/cells.js";
import type { Conductor } from "../project/conductors.js";
import type { CellStatus, ConductorStatus } from "./status-shape.js";
import type { Unlanded } from "./unlanded.js";

interface View {
  readonly ledger: Ledger;
  readonly unlanded: readonly Unlanded[];
}

type Words = Pick<ConductorStatus, "state" | "reason">;

/** Where it and each conductor below it stand, each parent first, given where their cells do. */
export function conductorStatuses(
  conductor: Conductor,
  cells: readonly CellStatus[],
  view: View,
): [ConductorStatus, ...ConductorStatus[]] {
  const { workflow, branch } = conductor;
  const below = conductor.children.map((child) => conductorStatuses(child, cells, view));
  const ids = new Set(cellIdsOf(workflow));
  const within = cells.filter(({ id }) => ids.has(id));
  const words = wordsFor(
    conductor,
    within,
    below.map(([child]) => child),
    view,
  );
  const own = { workflow: workflow.id, branch, parent: parentBranchOf(branch) };
  return [{ ...own, cells: [...conductor.cells], ...words }, ...below.flat()];
}

function wordsFor(
  conductor: Conductor,
  cells: readonly CellStatus[],
  children: readonly ConductorStatus[],
  { ledger, unlanded }: View,
): Words {
  const passing = cells.filter(({ state }) => state === "passing");
  const parts = [...cells, ...children];
  for (const state of ["working", "failing", "pending"] as const) {
    if (!parts.some((part) => part.state === state)) continue;
    const child = children.find((one) => one.state === state);
    const isChildsDoing = child && passing.length === cells.length;
    const count = `${passing.length}/${cells.length} cells pass`;
    return { state, reason: isChildsDoing ? `waits for ${child.workflow}` : count };
  }

  const { branch } = conductor;
  const parent = parentBranchOf(branch);
  const work = unlanded.find((one) => one.branch === branch);
  // With no branch yet, it has still to take its cells from another tree's.
  const hasToFold = (work?.isUnfolded ?? true) && cells.some(({ awaitsFolding }) => awaitsFolding);
  if (parent !== undefined && hasToFold) {
    const last = ledger.conclusions.get(branch);
    return last?.result === "failed" && last.commit === work?.tip
      ? { state: "failing", reason: last.message.split("\n")[0] ?? "" }
      : { state: "pending", reason: `its cells pass, and are not in ${parent} yet` };
  }
  const isCollected = cells.some((cell) => cell.awaitsLanding || cell.awaitsFolding);
  if (!isCollected) return { state: "passing", reason: "verified" };
  const isFolded = parent !== undefined && work !== undefined;
  return { state: "passing", reason: isFolded ? `folded into ${parent}` : "verified, not landed" };
}
