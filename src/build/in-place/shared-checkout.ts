import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { marksFor, savedVersionOf } from "../../gate/old-code.js";
import { verifyAt } from "../../gate/verify.js";
import { pathsChangedBetween } from "../../git/trees.js";
import type { Failure } from "../../journal/events.js";
import type { JobRecord } from "../../journal/jobs.js";
import { fromTop, outsideFolder, type BuildContext } from "../../project/build-context.js";
import type { ProjectCell } from "../../project/cells.js";
import { scaffold } from "../../scaffold/scaffold.js";
import { listed } from "../../syntax/words.js";
import { code, section } from "../../system/markdown.js";
import { slugOf } from "../../system/slug.js";
import { verificationAt } from "../assess.js";
import { allPaths, hasSameCode, ownPaths } from "../cell-branch.js";
import { loggerOf } from "../cell-log.js";
import type { Baseline } from "./baseline.js";
import type { Reservation } from "./reservation.js";
import { overlaid, snapshot } from "./snapshot.js";

export const CHECKOUT = "your checkout";

/** An attempt as it began. */
interface Beginning {
  /** The whole checkout. */
  readonly checkout: string;
  /** The baseline with the cell's files. */
  readonly start: string;
  readonly endedJobs: ReadonlySet<JobRecord>;
}

/** One cell's place in the user's checkout. It stands in for a worktree, and only ever adds a scaffold. */
export class SharedCheckout {
  readonly branch = CHECKOUT;
  readonly folder: string;
  readonly briefFile: string;
  private beginning?: Beginning;
  private readonly strays = new Set<string>();

  constructor(
    private readonly context: BuildContext,
    private readonly cell: ProjectCell,
    private readonly baseline: Baseline,
    private readonly reservation: Reservation,
  ) {
    this.folder = context.project.root;
    this.briefFile = outsideFolder(context, "in-place", slugOf(cell.id), "brief.md");
  }

  exists(): boolean {
    return this.reservation.isHeld();
  }

  async prepare(cell: ProjectCell, base: string): Promise<string> {
    const { context } = this;
    const ledger = context.journal.read();
    const endedJobs = new Set(ledger.allJobs().filter((job) => !ledger.isLive(job)));
    const written = await this.scaffold(cell);
    const checkout = await snapshot(context);
    if (written.length > 0) await this.baseline.accept(checkout, written);
    const start = await overlaid(context, base, checkout, [...written, ...ownPaths(context, cell)]);
    this.beginning = { checkout, start, endedJobs };
    return start;
  }

  /** Gives a commit in which only the cell's two files have changed since the attempt began. */
  async save(): Promise<string> {
    const { context, cell, beginning } = this;
    if (!beginning) throw new Error("No attempt has begun.");
    const checkout = await snapshot(context);
    await this.warnOfStrays(beginning, checkout);
    return overlaid(context, beginning.start, checkout, ownPaths(context, cell));
  }

  /** Nothing is merged. The cell must also pass in the checkout as that has become. */
  async confirm(delivered: string): Promise<Failure | undefined> {
    const { context, cell } = this;
    const checkout = await snapshot(context);
    if (!(await hasSameCode(context, cell, delivered, checkout)))
      return { check: "merge", summary: "Its files were changed while the gate judged them." };
    if ((await verificationAt(context, checkout, cell)).kind !== "passing") {
      const { failure } = await verifyAt(context, checkout, cell);
      if (failure) return failure;
    }
    await this.baseline.accept(delivered, ownPaths(context, cell));
    // The code is now right for its contract, even where the worker had nothing to change.
    const written = await this.scaffold(cell);
    if (written.length > 0) await this.baseline.accept(await snapshot(context), written);
    return undefined;
  }

  remove(): Promise<boolean> {
    rmSync(dirname(this.briefFile), { recursive: true, force: true });
    return Promise.resolve(true);
  }

  section(): string {
    return section(
      "You share this folder",
      "It is the user's own checkout. They and other workers are at work in it too, so leave every file but your two as you find it, even one that looks broken. Never stash, reset, restore or clean.",
      "Your two files are judged against the folder as it was at the launch. A change to any other file does not count.",
      this.strays.size > 0 &&
        `These have changed since, and are judged as they were before: ${listed([...this.strays].map(code))}.`,
    );
  }

  /** Gives the paths that it wrote. */
  private async scaffold(cell: ProjectCell): Promise<string[]> {
    const { project } = this.context;
    return scaffold(project, [cell], await marksFor([cell], await savedVersionOf(project)))
      .filter(({ action }) => action !== "kept")
      .map(({ file }) => fromTop(this.context, file));
  }

  /** Nobody can tell whether a worker or the user made these changes, so they are only named. */
  private async warnOfStrays({ checkout, endedJobs }: Beginning, now: string): Promise<void> {
    const { context, cell } = this;
    const changed = await pathsChangedBetween(context.repository, checkout, now);
    const reserved = context.journal
      .read()
      .allJobs()
      .filter((job) => job.start.baseline !== undefined && !endedJobs.has(job))
      .flatMap(({ start }) => (start.cell === cell.id ? [] : (context.cells.get(start.cell) ?? [])))
      .flatMap((other) => allPaths(context, other));
    const expected = new Set([...ownPaths(context, cell), ...reserved]);
    const strays = changed.filter((path) => !expected.has(path));
    if (strays.length === 0) return;
    for (const path of strays) this.strays.add(path);
    const warn = loggerOf({ ...context, report: context.warn }, cell.id, "launcher");
    warn(
      `${listed(strays)} changed while its worker ran, by you or by a worker. The gate went by what was there before, and nothing was undone.`,
    );
  }
}
