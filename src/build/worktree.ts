import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { linkDependencies } from "../gate/link-dependencies.js";
import { isTemporaryFile } from "../gate/runners/temporary-files.js";
import { cellBranch, historyRef, withoutPrefix, type Lineage } from "../git/branch-names.js";
import { changesIn, checkoutOf, STAGE_PATHS } from "../git/checkouts.js";
import { lenientFilters, unfilteredAmong } from "../git/filters.js";
import { git, updateRefs } from "../git/git.js";
import { headOf, tipOf } from "../git/repository.js";
import { commitAsMycelium } from "../git/trees.js";
import { fromTop, outsideFolder, type BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { readText, replaceText } from "../system/text-file.js";
import { startingCommit } from "./cell-branch.js";
import { inWorktreeTurn } from "./collecting.js";
import { patternsFor, SPARSE_CONFIG } from "./sparse.js";

const TOOL_FOLDERS = ["node_modules", "__pycache__", ".cpcache"];

/** One cell's branch, and the checkout of it in which its workers write. */
export class Worktree {
  readonly branch: string;
  /** The worktree's copy of the project's root. */
  readonly folder: string;
  readonly briefFile: string;
  /** Holds the checkout and, beside it, what must not be in it: the brief and the packages. */
  private readonly holder: string;
  private readonly tree: string;

  constructor(
    private readonly context: BuildContext,
    lineage: Lineage,
    cellId: string,
  ) {
    this.branch = cellBranch(context.repository, lineage, cellId);
    const name = withoutPrefix(this.branch);
    this.holder = outsideFolder(context, "worktrees", name);
    this.tree = join(this.holder, name);
    this.folder = resolve(this.tree, context.repository.prefix);
    this.briefFile = join(this.holder, "brief.md");
  }

  exists(): boolean {
    return existsSync(join(this.tree, ".git"));
  }

  /** Makes it ready for a worker, on top of `tip`, keeping earlier work. Gives the commit it is at. */
  async prepare(cell: ProjectCell, tip: string): Promise<string> {
    const { context, tree } = this;
    const earlier = await tipOf(context.repository, this.branch);
    if (earlier === undefined && !this.exists()) {
      const start = await startingCommit(context, cell, tip);
      await this.checkOut(cell, ["-b", this.branch, tree, start], start);
      linkDependencies(context, tree, { isForAgent: true });
      return start;
    }
    await this.checkOut(cell, ["--force", "--force", tree, this.branch], earlier ?? tip);
    const saved = await this.save("Keep the edits of a worker that stopped");
    const start = await startingCommit(context, cell, tip, saved);
    if (start !== saved) await advance(context, tree, start);
    if (await this.narrowTo(cell, start))
      await git(tree, [...(await checkoutConfigOf(context)), "read-tree", "-m", "-u", "HEAD"]);
    linkDependencies(context, tree, { isForAgent: true });
    return start;
  }

  /** Commits whatever the worker left, and gives the branch's commit. No hook hears of it. */
  async save(message: string): Promise<string> {
    const { tree } = this;
    const ref = `refs/heads/${this.branch}`;
    // A worker may have changed branch. Its files stay as they are, and are judged as they are.
    if (readText(join(this.gitFolder(), "HEAD"))?.trim() !== `ref: ${ref}`) {
      await git(tree, ["symbolic-ref", "HEAD", ref]);
    }
    const { repository } = this.context;
    const [paths, parent] = await Promise.all([this.unsavedPaths(), headOf(tree)]);
    if (paths.length === 0) return parent;
    await git(tree, [...SPARSE_CONFIG, ...STAGE_PATHS], {
      input: paths.map((path) => `${path.replace(/\/$/, "")}\0`).join(""),
    });
    const staged = await git(tree, [...SPARSE_CONFIG, "write-tree"]);
    const commit = await commitAsMycelium(repository, {
      tree: staged,
      parents: [parent],
      message: `${message}\n`,
    });
    await updateRefs(repository.top, [`update ${ref} ${commit} ${parent}`]);
    return commit;
  }

  /** Commits any edits that are left, and gives the branch's commit. */
  async lastCommit(): Promise<string | undefined> {
    if (this.exists()) return this.save("Keep the edits of a worker that stopped");
    return tipOf(this.context.repository, this.branch);
  }

  /** Removes it with no merge. Its work stays in the history, and this gives its ref there. */
  async discard(): Promise<string> {
    const commit = await this.lastCommit();
    if (commit === undefined || !(await this.remove(commit))) {
      throw new Error(`${this.branch} was changed just now`);
    }
    return historyRef(this.branch, commit);
  }

  /** After a merge of `merged`. False where edits were made since: then all is left as it is. */
  async remove(merged: string): Promise<boolean> {
    const { context, branch, tree } = this;
    if (this.exists()) {
      const isAsMerged = (await headOf(tree)) === merged;
      if (!isAsMerged || (await this.unsavedPaths()).length > 0) return false;
    }
    // It goes in one step: half removed, it would look as if a worker had deleted files.
    if (existsSync(tree)) renameSync(tree, `${tree}.${Date.now()}.removed`);
    rmSync(this.holder, { recursive: true, force: true, maxRetries: 5 });
    await inWorktreeTurn(context, async () => {
      const remove = ["worktree", "remove", "--force", "--force", tree];
      await git(context.repository.top, remove).catch(async () => {
        // A launcher that died may have come this far already.
        const checkout = await checkoutOf(context.repository, branch);
        if (checkout !== undefined) throw new Error(`${branch} is checked out in ${checkout}.`);
      });
    });
    await updateRefs(context.repository.top, [
      `update ${historyRef(branch, merged)} ${merged}`,
      `delete refs/heads/${branch} ${merged}`,
    ]);
    return true;
  }

  private async checkOut(
    cell: ProjectCell,
    addArguments: readonly string[],
    commit: string,
  ): Promise<void> {
    const { context, tree } = this;
    if (!this.exists()) {
      mkdirSync(this.holder, { recursive: true });
      await inWorktreeTurn(context, async () => {
        const elsewhere = await checkoutOf(context.repository, this.branch);
        if (elsewhere !== undefined && elsewhere !== tree && existsSync(elsewhere)) {
          throw new Error(
            `${this.branch} is checked out in ${elsewhere}: switch that to another branch.`,
          );
        }
        await git(context.repository.top, ["worktree", "add", "--no-checkout", ...addArguments]);
      });
    }
    // The index is written last, so a checkout that was cut short has none, and is made again.
    const index = join(this.gitFolder(), "index");
    rmSync(`${index}.lock`, { force: true });
    if (!existsSync(index)) {
      await this.narrowTo(cell, commit);
      await git(tree, [
        ...(await checkoutConfigOf(context)),
        "read-tree",
        "--reset",
        "-u",
        "--no-recurse-submodules",
        "HEAD",
      ]);
    }
  }

  /** Says which files the checkout is to show. True where that has changed. */
  private async narrowTo(cell: ProjectCell, commit: string): Promise<boolean> {
    const file = join(this.gitFolder(), "info", "sparse-checkout");
    const patterns = `${(await patternsFor(this.context, cell, commit)).join("\n")}\n`;
    if (readText(file) === patterns) return false;
    replaceText(file, patterns);
    return true;
  }

  private gitFolder(): string {
    const pointer = readText(join(this.tree, ".git"));
    if (pointer === undefined) throw new Error(`Its worktree, ${this.tree}, was deleted.`);
    return resolve(this.tree, pointer.replace(/^gitdir: /, "").trimEnd());
  }

  private async unsavedPaths(): Promise<string[]> {
    const { context, tree } = this;
    const lenient = await lenientFilters(context.repository);
    const paths = (await changesIn(tree, [...SPARSE_CONFIG, ...lenient]))
      .filter(({ path, isUntracked }) => !isUntracked || !isIncidental(context, path))
      .map(({ path }) => path);
    if (lenient.length === 0) return paths;
    const unfiltered = await unfilteredAmong(context.repository, tree, await headOf(tree), paths);
    return paths.filter((path) => !unfiltered.includes(path));
  }
}

/** Brings a worktree of ours and its branch forward to a commit. */
export async function advance(context: BuildContext, tree: string, commit: string): Promise<void> {
  // Our own commits are not signed, whatever the user asks of what they merge.
  const merge = ["merge", "--ff-only", "--no-autostash", "--no-verify-signatures", commit];
  await git(tree, [...(await checkoutConfigOf(context)), ...merge]);
}

async function checkoutConfigOf({ repository }: BuildContext): Promise<string[]> {
  return [...SPARSE_CONFIG, ...(await lenientFilters(repository))];
}

/** Copied files, packages, caches and the gate's temporary files are nobody's work. */
export function isIncidental(context: BuildContext, path: string): boolean {
  const copied = context.project.settings.copy.map((file) => fromTop(context, file));
  return (
    isTemporaryFile(path) ||
    path.split("/").some((part) => TOOL_FOLDERS.includes(part)) ||
    copied.some((file) => path === file || path.startsWith(`${file}/`))
  );
}
