import { settingFor } from "../../agents/settings.js";
import type { BuildContext } from "../../project/build-context.js";
import { workflowsWithin } from "../../project/conductors.js";
import { distinctCells, type Choice } from "../../project/selection.js";
import { readWorkflowStatuses } from "../../status/status.js";
import { Refusal } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import { testFirstIn, type WorkerOptions } from "../launch-settings.js";
import type { CellScheduler } from "../scheduler.js";
import { Baseline } from "./baseline.js";
import { checkoutTarget } from "./checkout-target.js";

/** Refuses what needs a branch, and cells whose work is already on one. */
export async function refuseInPlace(
  context: BuildContext,
  choices: readonly Choice[],
  options: WorkerOptions,
): Promise<void> {
  const { project, journal } = context;
  const workflows = await readWorkflowStatuses(project);
  const isTestFirst = testFirstIn(context, options);
  for (const { cell, workflow } of choices) {
    const job = journal.read().jobOf(cell.id);
    const status = workflows
      .find(({ id }) => id === workflow.id)
      ?.cells.find(({ id }) => id === cell.id);
    if (status?.awaitsLanding || status?.awaitsFolding) {
      const verb = status.awaitsLanding ? "land" : "work";
      throw new Refusal(
        "usage",
        `${cell.id} has verified work on a branch: land that before you work on it in place.`,
        [
          {
            command: `mycelium ${verb} ${idWord(workflow.id)}`,
            why: status.awaitsLanding ? "brings it to your branch" : "folds it up, ready to land",
          },
        ],
      );
    }
    if (status?.state === "passing" && options.change === undefined) continue;
    if (isTestFirst(cell.id)) {
      throw new Refusal(
        "usage",
        `Leave out --in-place: ${cell.id} is to be built test-first, which reverts work, and nothing in your checkout may be.`,
      );
    }
    const isUnderReview = job?.needsReview === true && job.end?.result !== "merged";
    if (isUnderReview || (options.review ?? settingFor(project.settings, cell.id, "review"))) {
      throw new Refusal(
        "usage",
        `Leave out --in-place: ${cell.id} is to be reviewed, and work in your checkout cannot be held back.`,
      );
    }
  }
}

/** With no branches there is no tree: the cells are built side by side, then tested from the inside out. */
export async function conductInPlace(
  context: BuildContext,
  choices: readonly Choice[],
  scheduler: CellScheduler,
): Promise<void> {
  const baseline = new Baseline(context);
  await baseline.commit();
  const parts = [...new Set(choices.map(({ workflow }) => workflow))].map((workflow) => ({
    workflow,
    target: checkoutTarget(context, workflow.id, baseline),
    cells: distinctCells(choices.filter((choice) => choice.workflow === workflow)),
  }));
  await Promise.all(
    parts.flatMap(({ target, cells }) => cells.map((cell) => scheduler.build(target, cell))),
  );
  for (const { workflow, target, cells } of parts) {
    // A worker that ended later may have written over a cell that had passed.
    if (!context.signal.aborted) for (const cell of cells) await scheduler.recheck(target, cell);
    await scheduler.verifyUsers(target, workflow);
    await scheduler.integrate(target, workflowsWithin(workflow), (cell) =>
      scheduler.rebuild(target, cell),
    );
  }
}
