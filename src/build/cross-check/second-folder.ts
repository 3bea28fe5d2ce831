import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { checkOut, SECONDS_FOLDER } from "../../gate/checkout.js";
import { readCommitted } from "../../git/committed-files.js";
import { git } from "../../git/git.js";
import { treeWith } from "../../git/trees.js";
import { fromTop, outsideFolder, type BuildContext } from "../../project/build-context.js";
import type { ProjectCell } from "../../project/cells.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { stubOf } from "../../scaffold/templates.js";
import { slugOf } from "../../system/slug.js";
import { readText } from "../../system/text-file.js";

/**
 * Where a second worker writes. It is no worktree, and its repository is an empty one of its own,
 * so neither a file nor git leads from it to the first worker's code.
 */
export class SecondFolder {
  readonly branch = "a folder of its own";
  /** Its copy of the project's root. */
  readonly folder: string;
  readonly briefFile: string;
  private readonly holder: string;

  constructor(
    private readonly context: BuildContext,
    private readonly cell: ProjectCell,
    /** The first worker's. All of it is used but the cell's two files. */
    private readonly commit: string,
  ) {
    this.holder = holderOf(context, cell.id);
    this.folder = resolve(this.holder, "tree", context.repository.prefix);
    this.briefFile = join(this.holder, "brief.md");
  }

  exists(): boolean {
    return existsSync(this.folder);
  }

  /** The cell's file as the second worker has left it, or with a stub in place of the first's code. */
  async read(): Promise<string> {
    const { context, cell } = this;
    const { source } = cell.files;
    const left = readText(join(this.folder, source));
    if (left !== undefined) return left;
    const first = await readCommitted(context.repository, this.commit, [source]);
    return stubOf(cell, context.around, first(source));
  }

  async isWritten(): Promise<boolean> {
    return !isUnwritten(this.cell, await this.read());
  }

  /** For a worker: with this code for the cell, and no other cell. */
  async openWith(source: string): Promise<void> {
    const { cellPaths, project } = this.context;
    const contract = fromTop(this.context, this.cell.files.contract);
    const others = [...cellPaths].filter((path) => path !== contract);
    const tree = await this.layOut(source, project.settings.sparse ? others : [], true);
    // Some agents work only inside a repository.
    await git(tree, ["init", "--quiet"]);
  }

  /** For the gate: the whole project with this code, and nothing else that a worker has left. */
  async resetTo(source: string): Promise<void> {
    await this.layOut(source, [], false);
  }

  private async layOut(
    source: string,
    hidden: readonly string[],
    isForAgent: boolean,
  ): Promise<string> {
    const { context, cell } = this;
    const edits = new Map<string, string | undefined>(hidden.map((path) => [path, undefined]));
    edits.set(fromTop(context, cell.files.test), undefined);
    edits.set(fromTop(context, cell.files.source), source);
    const files = await treeWith(context.repository, this.commit, edits);
    return checkOut(context, this.holder, files, { isForAgent });
  }
}

export function removeSecondFolder(context: BuildContext, cell: string): void {
  rmSync(holderOf(context, cell), { recursive: true, force: true, maxRetries: 5 });
}

function holderOf(context: BuildContext, cell: string): string {
  return outsideFolder(context, SECONDS_FOLDER, slugOf(cell));
}
