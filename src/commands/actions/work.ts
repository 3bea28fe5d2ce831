// What `work`, `retry` and `approve` do once they know their cells.
import { boardOf } from "../../build/board.js";
import { launch, type LaunchOptions } from "../../build/launch.js";
import type { LaunchReport } from "../../build/report-shape.js";
import { requireRepository } from "../../git/repository.js";
import { buildContextOf, type BuildContext } from "../../project/build-context.js";
import { workflowsWithin } from "../../project/conductors.js";
import type { Choice } from "../../project/selection.js";
import { adviceOn } from "../../status/advice.js";
import { readStatus, readWorkflowStatuses } from "../../status/status.js";
import { Refusal } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import type { Context, Outcome } from "../command.js";
import { resolveTargets } from "./targets.js";

const REDRAW_MS = 250;

interface Order extends Omit<LaunchOptions, "commandLine"> {
  readonly targets: readonly string[];
  readonly workflow?: string;
}

/** Narrows the cells that were named to those that are launched, and may refuse. */
type Pick = (build: BuildContext, choices: readonly Choice[]) => Promise<readonly Choice[]>;

export async function launchCells(
  { targets, workflow, ...options }: Order,
  context: Context,
  pick?: Pick,
): Promise<Outcome<LaunchReport>> {
  const { project, choices: named, errors } = resolveTargets(targets, context.cwd, workflow);
  if (errors.length > 0) return { data: { cells: [] }, findings: errors };

  const build = buildContextOf(project, await requireRepository(project.root), context);
  const choices = (await pick?.(build, named)) ?? withoutParts(named);
  // A cell is tried again where it was tried last.
  const last = options.mode === "retry" && build.journal.read().jobOf(choices[0]?.cell.id ?? "");
  const inPlace = options.inPlace ?? (last && last.start.baseline !== undefined);
  const commandLine = [
    "mycelium work",
    ...targets.map(idWord),
    ...(inPlace ? ["--in-place"] : []),
  ].join(" ");
  const { show } = context;
  const board = boardOf(build.journal, new Set(choices.map(({ cell }) => cell.id)));
  const redraw = show && setInterval(() => show(board()), REDRAW_MS);
  const data = await launch(build, choices, { ...options, inPlace, commandLine }).finally(() => {
    clearInterval(redraw);
    show?.([]);
  });
  const allowed = options.prepare ? ["passing", "working", "pending"] : ["passing", "working"];
  const { integrations = [], conductors = [] } = data;
  const isWhole =
    options.prepare === true ||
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
export const heldCells: Pick = (build, choices) => {
  const ledger = build.journal.read();
  const held = choices.flatMap(({ cell }) => {
    const job = ledger.jobOf(cell.id);
    if (!job?.isHeld || job.start.contract !== cell.digest) return [];
    const workflow = build.project.catalog.workflows().find(({ id }) => id === job.start.workflow);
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
  { cell: name, note, ...options }: Omit<Order, "targets"> & { cell: string; note?: string },
  context: Context,
): Promise<Outcome<LaunchReport>> {
  let sendBack: (() => void) | undefined;
  const order = {
    ...options,
    targets: [name],
    mode: "retry" as const,
    onStart: () => sendBack?.(),
  };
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
    const status = (await readWorkflowStatuses(project, workflow))[0]?.cells.find(
      (one) => one.id === id,
    );
    const passes = status?.state === "passing" && job?.start.change === undefined;
    if (!workflow || job?.end?.result === "merged" || passes) {
      throw new Refusal("not-waiting", `${id} has no unfinished work to try again.`, [
        { command: `mycelium work ${word}`, why: "builds it, if it does not pass" },
      ]);
    }
    sendBack = () => journal.append({ type: "retry", cell: id, note });
    return [{ cell, workflow }];
  });
}
