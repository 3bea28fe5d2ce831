import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { marksFor, savedVersionOf } from "../../gate/old-code.js";
import { verifyAt } from "../../gate/verify.js";
import { readCommitted } from "../../git/committed-files.js";
import { pathsChangedBetween } from "../../git/trees.js";
import type { Failure } from "../../journal/events.js";
import type { JobRecord } from "../../journal/jobs.js";
import { fromTop, outsideFolder, type BuildContext } from "../../project/build-context.js";
import type { ProjectCell } from "../../project/cells.js";
import { trespassesIn, withExportOf } from "../../project/shared-file.js";
import { scaffold } from "../../scaffold/scaffold.js";
import { listed } from "../../syntax/words.js";
import { code, section } from "../../system/markdown.js";
import { writeTextLike } from "../../system/rewrite-text.js";
import { slugOf } from "../../system/slug.js";
import { readText, replaceText } from "../../system/text-file.js";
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

/** One cell's place in the user's checkout. It stands in for a worktree, and undoes nothing outside the cell's files. */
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
    await this.restoreOtherCode(beginning);
    return overlaid(context, beginning.start, checkout, ownPaths(context, cell));
  }

  /**
   * Puts back what is not the cell's in a file that holds other code. The file is reserved, so the
   * change is taken for the worker's. In case it was the user's, the file as it was found is kept.
   */
  private async restoreOtherCode({ checkout }: Beginning): Promise<void> {
    const {
      context,
      cell: { id, impl, files },
    } = this;
    if (!impl) return;
    const path = join(this.folder, files.source);
    const before =
      (await readCommitted(context.repository, checkout, [files.source]))(files.source) ?? "";
    const left = readText(path);
    const trespasses = trespassesIn(before, left ?? "", impl.name);
    if (trespasses.length === 0) return;
    const copy = outsideFolder(context, "set-aside", `${Date.now()}-${slugOf(id)}`, basename(path));
    replaceText(copy, left ?? "");
    const restored = withExportOf(left ?? "", before, impl.name) ?? before;
    if (left === undefined) replaceText(path, restored);
    else writeTextLike(path, path, restored);
    const warn = loggerOf({ ...context, report: context.warn }, id, "launcher");
    warn(
      `While its worker ran, someone ${listed(trespasses, 5)} in ${files.source}. That is undone, and the file as it was left is kept in ${copy}`,
    );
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
