import type { BuildContext } from "../../project/build-context.js";
import type { ProjectCell } from "../../project/cells.js";
import { conductorsIn, type Conductor } from "../../project/conductors.js";
import { listed, messageOf } from "../../syntax/words.js";
import { unfinishedAt } from "../assess.js";
import { branchTarget } from "../branch-target.js";
import { CollectingBranch } from "../collecting.js";
import { clearCellBranch } from "../leftovers.js";
import type { ConductorReport } from "../report-shape.js";
import type { CellScheduler } from "../scheduler.js";
import type { BuildTarget } from "../target.js";
import { fold } from "./fold.js";

type Ending = Pick<ConductorReport, "state" | "message">;

/**
 * One conductor's part in one launch. No process belongs to it: whichever launcher merges the last
 * cell of a sub-workflow goes on to fold it, and then to its parent. So no parent ever polls.
 */
export class Conducting {
  private readonly branch: CollectingBranch;
  private readonly target: BuildTarget;
  private readonly children: readonly Conducting[];
  private ending?: Ending;

  /** `wanted` has the ids of the cells that were launched. A child with none of them stays idle. */
  constructor(
    private readonly context: BuildContext,
    private readonly conductor: Conductor,
    private readonly wanted: ReadonlySet<string>,
  ) {
    this.branch = new CollectingBranch(context, conductor.lineage);
    this.target = branchTarget(this.branch);
    this.children = conductor.children.map((child) => new Conducting(context, child, wanted));
  }

  /** Brings the user's HEAD down the tree. */
  async open(): Promise<void> {
    await this.catchUp();
    for (const child of this.busyChildren()) await child.open();
  }

  /** Has its cells built and its children conducted, side by side, and then concludes. */
  async conduct(scheduler: CellScheduler): Promise<void> {
    const { context, conductor, wanted } = this;
    const cells = conductor.cells
      .filter((id) => wanted.has(id))
      .flatMap((id) => context.cells.get(id) ?? []);
    await Promise.all([
      ...cells.map((cell) => scheduler.build(this.target, cell)),
      ...this.busyChildren().map((child) => child.conduct(scheduler)),
    ]);
    await this.conclude(scheduler);
  }

  /** Of it and of each below it that had a part, children first. Nothing where it is alone. */
  reports(): ConductorReport[] {
    const { conductor, branch, children, ending } = this;
    if (!ending || (!branch.parent && children.length === 0)) return [];
    const own = {
      workflow: conductor.workflow.id,
      branch: branch.name,
      parent: branch.parent?.name,
    };
    return [...children.flatMap((child) => child.reports()), { ...own, ...ending }];
  }

  private busyChildren(): Conducting[] {
    return this.children.filter((child) => child.builds((id) => this.wanted.has(id)));
  }

  private builds(isMeant: (cell: string) => boolean): boolean {
    return conductorsIn(this.conductor).some(({ cells }) => cells.some(isMeant));
  }

  private async catchUp(): Promise<void> {
    await clearCellBranch(this.context, this.branch);
    await this.branch.catchUp();
  }

  /** A child that fails stops no other: its parent is told, and goes on with the rest. */
  private async conclude(scheduler: CellScheduler): Promise<void> {
    const { signal } = this.context;
    this.ending = await this.verifyAndFold(scheduler).catch((error: unknown): Ending => {
      if (signal.aborted)
        return { state: "pending", message: "Stopped. Work carries on from here." };
      if (!this.branch.parent) throw error;
      return { state: "failing", message: messageOf(error) };
    });
    if (this.ending.state === "failing") await this.tellParent("failed", this.ending.message);
  }

  private async verifyAndFold(scheduler: CellScheduler): Promise<Ending> {
    const { context, conductor, branch } = this;
    await scheduler.verifyUsers(this.target, conductor.workflow);
    const verified = await branch.tip();
    const before = await unfinishedAt(context, verified, conductor.workflow);
    const workflows = [...conductor.absorbed, conductor.workflow];
    const failed = await scheduler.integrate(this.target, workflows, (cell) =>
      this.mend(scheduler, cell),
    );
    if (failed) {
      const { test, failure } = failed;
      const message = test?.failure
        ? `Its integration test, ${test.file}, fails.`
        : failure?.summary;
      return { state: "failing", message: message ?? "" };
    }
    // Another launcher's test may have blamed a cell while this one waited for its turn.
    const unfinished =
      before.length > 0
        ? before
        : await unfinishedAt(context, await branch.tip(), conductor.workflow);
    if (unfinished.length > 0) return this.waitingFor(scheduler, unfinished);

    const { parent } = branch;
    if (!parent) return { state: "passing", message: `Verified as a whole, on ${branch.name}.` };
    context.signal.throwIfAborted();
    const message = `Folded into ${parent.name}.`;
    if (await fold(context, { conductor, child: branch, parent, verified }))
      await this.tellParent("folded", message);
    return { state: "passing", message };
  }

  private waitingFor(scheduler: CellScheduler, unfinished: readonly ProjectCell[]): Ending {
    const ids = unfinished.map(({ id }) => id);
    const children = this.children.filter((child) => child.builds((id) => ids.includes(id)));
    const own = ids.filter((id) => this.conductor.cells.includes(id));
    const failing = [
      ...children.flatMap((it) => (it.ending?.state === "failing" ? it.conductor.workflow.id : [])),
      ...own.filter((id) => scheduler.hasFailed(id)),
    ];
    if (failing.length > 0) return { state: "failing", message: `Held up by ${listed(failing)}.` };
    const awaited = [...children.map(({ conductor }) => conductor.workflow.id), ...own];
    return { state: "pending", message: `It waits for ${listed(awaited)}.` };
  }

  /** A cell that an integration test blames is built again where it belongs, and folds up again. */
  private async mend(scheduler: CellScheduler, cell: ProjectCell): Promise<boolean> {
    if (this.conductor.cells.includes(cell.id)) return scheduler.rebuild(this.target, cell);
    const child = this.children.find((one) => one.builds((id) => id === cell.id));
    if (!child) return false;
    await child.catchUp();
    await child.mend(scheduler, cell);
    await child.conclude(scheduler);
    return child.ending?.state === "passing";
  }

  private async tellParent(result: "folded" | "failed", message: string): Promise<void> {
    const { context, conductor, branch } = this;
    if (!branch.parent) return;
    const commit = await branch.findTip();
    context.journal.append({ type: "concluded", branch: branch.name, commit, result, message });
    context.report(
      `${conductor.workflow.id}: ${result === "failed" ? "not folded. " : ""}${message}`,
    );
  }
}
