// What `work`, `retry` and `approve` do once they know their cells.
import { adviceOn } from "../../authoring/advice.js";
import { workflowsWithin } from "../../authoring/conductors.js";
import type { Choice } from "../../authoring/selection.js";
import { readStatus, readWorkflowStatuses } from "../../authoring/status.js";
import { requireRepository } from "../../project/git/repository.js";
import { Refusal } from "../../project/refusal.js";
import { idWord } from "../../project/shell-word.js";
import { boardOf } from "../../workers/board.js";
import { type Launch, launch } from "../../workers/launch.js";
import type { LaunchReport } from "../../workers/report-shape.js";
import { type Workshop, workshopOf } from "../../workers/workshop.js";
import type { Context, Outcome } from "../command.js";
import { resolveTargets } from "./targets.js";

const REDRAW_MS = 250;

interface Order extends Omit<Launch, "commandLine"> {
  readonly targets: readonly string[];
  readonly workflow?: string;
}

/** Narrows the cells that were named to those that are launched, and may refuse. */
type Pick = (workshop: Workshop, choices: readonly Choice[]) => Promise<readonly Choice[]>;

export async function launchCells(
  { targets, workflow, ...wish }: Order,
  context: Context,
  pick?: Pick,
): Promise<Outcome<LaunchReport>> {
  const { project, choices: named, errors } = resolveTargets(targets, context.cwd, workflow);
  if (errors.length > 0) return { data: { cells: [] }, findings: errors };

  const workshop = workshopOf(project, await requireRepository(project.root), context);
  const choices = (await pick?.(workshop, named)) ?? withoutParts(named);
  // A cell is tried again where it was tried last.
  const last = wish.errand === "retry" && workshop.journal.read().jobOf(choices[0]?.cell.id ?? "");
  const inPlace = wish.inPlace ?? (last && last.start.baseline !== undefined);
  const commandLine = [
    "mycelium work",
    ...targets.map(idWord),
    ...(inPlace ? ["--in-place"] : []),
  ].join(" ");
  const { show } = context;
  const board = boardOf(workshop.journal, new Set(choices.map(({ cell }) => cell.id)));
  const redraw = show && setInterval(() => show(board()), REDRAW_MS);
  const data = await launch(workshop, choices, { ...wish, inPlace, commandLine }).finally(() => {
    clearInterval(redraw);
    show?.([]);
  });
  const allowed = wish.prepare ? ["passing", "working", "pending"] : ["passing", "working"];
  const { integrations = [], conductors = [] } = data;
  const isWhole =
    wish.prepare === true ||
    (integrations.every(({ passed }) => passed) &&
      conductors.every(({ state }) => state !== "failing"));
  const ok =
    isWhole && data.cells.every((cell) => cell.awaitsApproval ?? allowed.includes(cell.state));
  return { data, ok, next: adviceOn(await readStatus(project, choices[0]?.workflow)) };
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

/** The cells that wait for approval, each in the workflow that it was built for. */
export const heldCells: Pick = (workshop, choices) => {
  const ledger = workshop.journal.read();
  const held = choices.flatMap(({ cell }) => {
    const job = ledger.jobOf(cell.id);
    if (!job?.isHeld || job.start.contract !== cell.digest) return [];
    const workflow = workshop.project.catalog
      .workflows()
      .find(({ id }) => id === job.start.workflow);
    return workflow ? { cell, workflow } : [];
  });
  if (held.length > 0)
    return Promise.resolve([...new Map(held.map((one) => [one.cell, one])).values()]);
  throw new Refusal("not-waiting", "Nothing of that name is waiting for your approval.", [
    { command: "mycelium status", why: "shows where each cell stands" },
  ]);
};

/** Sends one cell back to a fresh worker, in the workflow that it was last built for. */
export async function retryCell(
  { cell: name, note, ...wish }: Omit<Order, "targets"> & { cell: string; note?: string },
  context: Context,
): Promise<Outcome<LaunchReport>> {
  let sendBack: (() => void) | undefined;
  const order = { ...wish, targets: [name], errand: "retry" as const, onStart: () => sendBack?.() };
  return launchCells(order, context, async ({ project, journal, cells }) => {
    const id = name.replace(/^:/, "");
    const [cell, job, word] = [cells.get(id), journal.read().jobOf(id), idWord(id)];
    if (!cell) throw new Refusal("usage", `${name} is a workflow: name one of its cells.`);
    if (job && journal.read().isLive(job)) {
      throw new Refusal("at-work", `${id} has a worker now: stop that one first.`, [
        { command: `mycelium stop ${word}`, why: "ends it, and keeps its edits" },
      ]);
    }
    const workflow = project.catalog.workflows().find(({ id }) => id === job?.start.workflow);
    const standing = (await readWorkflowStatuses(project, workflow))[0]?.cells.find(
      (one) => one.id === id,
    );
    const passes = standing?.state === "passing" && job?.start.change === undefined;
    if (!workflow || job?.end?.result === "merged" || passes) {
      throw new Refusal("not-waiting", `${id} has no unfinished work to try again.`, [
        { command: `mycelium work ${word}`, why: "builds it, if it does not pass" },
      ]);
    }
    sendBack = () => journal.append({ type: "retry", cell: id, note });
    return [{ cell, workflow }];
  });
}
