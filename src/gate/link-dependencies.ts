import { cpSync, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { BuildContext } from "../project/build-context.js";
import type { Project } from "../project/project.js";
import { leavesFolder, realPathOf, refuseEscapes } from "../system/boundary.js";
import { isInStateFolder } from "../system/state-folder.js";
import { readText, replaceText } from "../system/text-file.js";
import { builtFilesOf } from "./packages/built-files.js";
import { installationOf } from "./packages/installed.js";
import { lendPackages, mirrorPackages } from "./packages/link-packages.js";

/** Beside a checkout of ours. It holds the path of the project's root in the user's own. */
const ORIGIN_FILE = "mycelium-origin";

/**
 * Gives a checkout what git does not: the installed packages, what was built of the repository's
 * own, and the files listed under `copy`.
 */
export function linkDependencies(
  { project, repository }: BuildContext,
  tree: string,
  { isForAgent = false } = {},
): void {
  const installation = installationOf(project.root);
  const origin = join(dirname(tree), ORIGIN_FILE);
  if (readText(origin) !== project.root) replaceText(origin, project.root);
  refuseEscapingCopies(project);
  const top = realPathOf(tree);
  // A link in the checkout that leads out of it is not written through.
  const filter = (_: string, to: string): boolean => !leavesFolder(top, to);
  // Not links, through which they would import the code of the user's own checkout.
  for (const file of builtFilesOf(installation)) {
    cpSync(join(installation.top, file), join(tree, file), { verbatimSymlinks: true, filter });
  }
  (isForAgent ? lendPackages : mirrorPackages)(installation, tree);
  for (const file of project.settings.copy) {
    const [from, to] = [join(project.root, file), join(tree, repository.prefix, file)];
    if (existsSync(from))
      cpSync(from, to, { recursive: true, dereference: true, force: false, filter });
  }
}

/**
 * For a folder in a checkout of ours: the folder that holds the checkout and its links, and the
 * user's own project. The outermost counts, since a worker's code can write in the checkout.
 */
export function holderOf(folder: string): { folder: string; origin: string } | undefined {
  if (!isInStateFolder(folder)) return undefined;
  const above = dirname(realpathSync(folder));
  const outer = holderOf(above);
  if (outer) return outer;
  const origin = readText(join(above, ORIGIN_FILE));
  return origin === undefined ? undefined : { folder: above, origin };
}

/** A copy follows links, so none may lead out, however deep in a folder it lies. */
export function refuseEscapingCopies({ root, settings }: Project): void {
  const seen = new Set<string>();
  const visit = (files: readonly string[]): void => {
    refuseEscapes(root, files);
    for (const file of files) {
      const path = realPathOf(join(root, file));
      if (seen.has(path) || !existsSync(path) || !statSync(path).isDirectory()) continue;
      seen.add(path);
      visit(readdirSync(path).map((name) => `${file}/${name}`));
    }
  };
  visit(settings.copy);
}
