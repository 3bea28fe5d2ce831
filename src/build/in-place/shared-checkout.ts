import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { marksFor, savedVersionOf } from "../../gate/old-code.js";
import { verifyAt } from "../../gate/verify.js";
import { readCommitted } from "../../git/committed-files.js";
import { pathsChangedBetween } from "../../git/trees.js";
import type { Failure } from "../../journal/events.js";
import type { JobRecord } from "../../journal/jobs.js";
import { fromTop, outsideFolder, type BuildContext } from "../../project/build-context.js";
import { isThere } from "../../project/cell-code.js";
import type { ProjectCell } from "../../project/cells.js";
import { holdsOnly, trespassesIn, withExportOf } from "../../project/shared-file.js";
import { topLevelOf } from "../../project/source/top-level.js";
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

/** One cell's place in the user's checkout. It stands in for a worktree, and undoes no edit. */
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
    if (written.length > 0) await this.baseline.accept(checkout, written, cell);
    const paths = [...written, ...ownPaths(context, cell)];
    const start = await overlaid(context, base, checkout, paths, cell);
    this.beginning = { checkout, start, endedJobs };
    return start;
  }

  /** Gives a commit in which only the cell's two files have changed since the attempt began. */
  async save(): Promise<string> {
    const { context, cell, beginning } = this;
    if (!beginning) throw new Error("No attempt has begun.");
    await this.guardOtherCode(beginning);
    const checkout = await snapshot(context);
    await this.warnOfStrays(beginning, checkout);
    const left = readText(join(this.folder, cell.files.source)) ?? "";
    // A file in which the function cannot be found is judged whole, so that the gate says why.
    const hasPart = topLevelOf(left) && isThere(cell, left);
    const own = ownPaths(context, cell);
    return overlaid(context, beginning.start, checkout, own, hasPart ? cell : undefined);
  }

  /**
   * A change to the rest of a file that holds other code may be the user's, so it stays, and the earlier
   * text is kept. Only where all of that code is gone, as when a worker overwrote the file, is it put back.
   */
  private async guardOtherCode({ checkout }: Beginning): Promise<void> {
    const { context } = this;
    const { id, impl, files } = this.cell;
    if (!impl) return;
    const path = join(this.folder, files.source);
    const before =
      (await readCommitted(context.repository, checkout, [files.source]))(files.source) ?? "";
    const left = readText(path);
    const trespasses = trespassesIn(before, left ?? "", impl.name);
    if (trespasses.length === 0) return;
    const warn = loggerOf({ ...context, report: context.warn }, id, "launcher");
    if (holdsOnly(left ?? "", impl.name) && !holdsOnly(before, impl.name)) {
      const restored = withExportOf(left ?? "", before, impl.name) ?? before;
      if (left === undefined) replaceText(path, restored);
      else writeTextLike(path, path, restored);
      warn(`All other code in ${files.source} was gone after its worker ran, and is put back.`);
      return;
    }
    const copy = outsideFolder(context, "set-aside", `${Date.now()}-${slugOf(id)}`, basename(path));
    replaceText(copy, before);
    warn(
      `While its worker ran, you or the worker ${listed(trespasses, 5)} in ${files.source}. That cannot help the cell to pass, and nothing was undone. The earlier file is kept in ${copy}`,
    );
  }

  /** Nothing is merged. The cell must also pass in the checkout as that has become. */
  async confirm(delivered: string): Promise<Failure | undefined> {
    const { context, cell } = this;
    const checkout = await snapshot(context);
    const own = ownPaths(context, cell);
    const now = await overlaid(context, delivered, checkout, own, cell);
    if (!(await hasSameCode(context, cell, delivered, now)))
      return { check: "merge", summary: "Its files were changed while the gate judged them." };
    if ((await verificationAt(context, checkout, cell)).kind !== "passing") {
      const { failure } = await verifyAt(context, checkout, cell);
      if (failure) return failure;
    }
    await this.baseline.accept(delivered, own, cell);
    // The code is now right for its contract, even where the worker had nothing to change.
    const written = await this.scaffold(cell);
    if (written.length > 0) await this.baseline.accept(await snapshot(context), written, cell);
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
      this.cell.impl !== undefined &&
        `Nor does one to the other code in ${code(this.cell.files.source)}. If you have made one, take it back.`,
      this.strays.size > 0 &&
        `These have changed since, and are judged as they were before: ${listed([...this.strays].map(code))}.`,
    );
  }

  /** Gives the paths that it wrote. */
  private async scaffold(cell: ProjectCell): Promise<string[]> {
    const { project } = this.context;
    return scaffold(project, [cell], await marksFor(project, [cell], await savedVersionOf(project)))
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
