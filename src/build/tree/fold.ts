import { withCleanCheckout } from "../../gate/checkout.js";
import { commands } from "../../gate/checks/commands.js";
import { runChecks } from "../../gate/gate.js";
import { verifyAt } from "../../gate/verify.js";
import { pathsChangedBetween } from "../../git/trees.js";
import type { Failure } from "../../journal/events.js";
import type { BuildContext } from "../../project/build-context.js";
import type { Conductor } from "../../project/conductors.js";
import { unfinishedAt, verificationAt } from "../assess.js";
import { allPaths } from "../cell-branch.js";
import type { CollectingBranch } from "../collecting.js";
import { combine } from "../combine.js";
import { firstIntegrationFailure } from "../integrate.js";

export interface Fold {
  readonly conductor: Conductor;
  readonly child: CollectingBranch;
  readonly parent: CollectingBranch;
  /** A commit of the child's in which its cells and its integration tests have passed. */
  readonly verified: string;
}

/**
 * Merges a sub-workflow's branch into its parent's, through the parent's merge queue. The parent
 * moves only to a tree in which the sub-workflow has passed. False where it had everything already.
 */
export function fold(context: BuildContext, order: Fold): Promise<boolean> {
  const { conductor, child, parent, verified } = order;
  // Always the child's turn first: nothing takes the two in the other order.
  return child.inTurn(() =>
    parent.inTurn(async () => {
      const [tip, head] = await Promise.all([child.tip(), parent.tip()]);
      const merged = await combine(context, { branch: child.name, head, tip });
      if (merged === head) return false;
      const failure =
        merged === verified ? undefined : await verifyMerged(context, conductor, head, merged);
      if (failure) throw new Error(`It fails together with ${parent.name}: ${failure.summary}`);
      await parent.move(head, merged);
      await child.move(tip, merged, merged);
      return true;
    }),
  );
}

/** A cell is tried again only where something that it imports differs in the merged tree. */
async function verifyMerged(
  context: BuildContext,
  { workflow, absorbed }: Conductor,
  head: string,
  merged: string,
): Promise<Failure | undefined> {
  for (const cell of await unfinishedAt(context, merged, workflow)) {
    const { kind } = await verificationAt(context, merged, cell);
    const { failure } =
      kind === "unverified"
        ? await verifyAt(context, merged, cell)
        : { failure: { check: "merge", summary: `It is ${kind} there.` } };
    if (failure) return { ...failure, summary: `${cell.id}: ${failure.summary}` };
  }
  return (
    (await firstIntegrationFailure(context, [...absorbed, workflow], merged)) ??
    (await runCommands(context, head, merged))
  );
}

/** The project's commands run once, in the name of the first cell that the fold brings. */
async function runCommands(
  context: BuildContext,
  head: string,
  merged: string,
): Promise<Failure | undefined> {
  if (context.project.settings.commands.length === 0) return undefined;
  const brought = await pathsChangedBetween(context.repository, head, merged);
  const cell = [...context.cells.values()].find((one) =>
    allPaths(context, one).some((path) => brought.includes(path)),
  );
  if (!cell) return undefined;
  return withCleanCheckout(context, merged, async (checkout) => {
    const submission = { ...checkout, cell, stage: "whole", isDelivered: true } as const;
    return (await runChecks(submission, [commands])).failure;
  });
}
