import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { askGit, gitFields } from "../git/git.js";
import { fileIn } from "../system/file-names.js";
import { cellsOfProject, filesOnlyOf, type ProjectCell } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { withImports } from "../project/source/dependencies.js";
import { readText } from "../system/text-file.js";

const HIDDEN = "S ";

/**
 * Brings into a sparse worktree the files that a worker's code has come to import, which the gate
 * will have. Another cell comes only where shared code imports it.
 */
export async function showHiddenImports(
  project: Project,
  cells: readonly ProjectCell[],
): Promise<void> {
  const { root } = project;
  const hidden = new Set(
    (await gitFields(root, ["ls-files", "-z", "-t", "--", ":/"]))
      .filter((entry) => entry.startsWith(HIDDEN))
      .map((entry) => resolve(root, entry.slice(HIDDEN.length))),
  );
  const pathsOf = ({ files }: ProjectCell): string[] =>
    [files.source, files.test, files.contract].map((file) => join(root, file));
  const ofCells = new Set(
    [...cellsOfProject(project).values()].flatMap(filesOnlyOf).map((file) => join(root, file)),
  );
  const read = (path: string): string | undefined =>
    readText(path) ?? (hidden.has(path) ? "" : undefined);
  for (;;) {
    const shared = withImports(cells.flatMap(pathsOf), { read }).filter(
      (path) => !ofCells.has(path),
    );
    const wanted = withImports(shared, { read }).filter(
      (path) => hidden.has(path) && !existsSync(path),
    );
    if (wanted.length === 0) return;
    for (const path of wanted) hidden.delete(path);
    // It leaves the index alone. Where a sandbox forbids even this, the test names what is missing.
    await askGit(root, ["checkout-index", "--ignore-skip-worktree-bits", "-z", "--stdin"], {
      input: wanted.map((path) => fileIn(root, path)).join("\0"),
    });
  }
}
