import { workflowsWithin } from "../../authoring/conductors.js";
import { type Choice, distinctCells } from "../../authoring/selection.js";
import { readWorkflowStatuses } from "../../authoring/status.js";
import { settingFor } from "../../project/agent-settings.js";
import { Refusal } from "../../project/refusal.js";
import { idWord } from "../../project/shell-word.js";
import { type CrewWish, testFirstIn } from "../crew.js";
import type { Dispatch } from "../dispatch.js";
import type { Workshop } from "../workshop.js";
import { Baseline } from "./baseline.js";
import { checkoutSite } from "./checkout-site.js";

/** Refuses what needs a branch, and cells whose work is already on one. */
export async function refuseInPlace(
  workshop: Workshop,
  choices: readonly Choice[],
  wish: CrewWish,
): Promise<void> {
  const { project, journal } = workshop;
  const workflows = await readWorkflowStatuses(project);
  const isTestFirst = testFirstIn(workshop, wish);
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
    if (status?.state === "passing" && wish.change === undefined) continue;
    if (isTestFirst(cell.id)) {
      throw new Refusal(
        "usage",
        `Leave out --in-place: ${cell.id} is to be built test-first, which reverts work, and nothing in your checkout may be.`,
      );
    }
    const isUnderReview = job?.needsReview === true && job.end?.result !== "merged";
    if (isUnderReview || (wish.review ?? settingFor(project.settings, cell.id, "review"))) {
      throw new Refusal(
        "usage",
        `Leave out --in-place: ${cell.id} is to be reviewed, and work in your checkout cannot be held back.`,
      );
    }
  }
}

/** With no branches there is no tree: the cells are built side by side, then tested from the inside out. */
export async function conductInPlace(
  workshop: Workshop,
  choices: readonly Choice[],
  dispatch: Dispatch,
): Promise<void> {
  const baseline = new Baseline(workshop);
  await baseline.commit();
  const parts = [...new Set(choices.map(({ workflow }) => workflow))].map((workflow) => ({
    workflow,
    site: checkoutSite(workshop, workflow.id, baseline),
    cells: distinctCells(choices.filter((choice) => choice.workflow === workflow)),
  }));
  await Promise.all(
    parts.flatMap(({ site, cells }) => cells.map((cell) => dispatch.build(site, cell))),
  );
  for (const { workflow, site, cells } of parts) {
    // A worker that ended later may have written over a cell that had passed.
    if (!workshop.signal.aborted) for (const cell of cells) await dispatch.recheck(site, cell);
    await dispatch.integrate(site, workflowsWithin(workflow), (cell) =>
      dispatch.rebuild(site, cell),
    );
  }
}
