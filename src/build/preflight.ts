import { join } from "node:path";
import { refuseBrokenTemplates } from "../brief/override.js";
import { refuseEscapingCopies } from "../gate/link-dependencies.js";
import { programOf } from "../gate/runners/runners.js";
import { sharedFilesOf } from "../gate/verification.js";
import { changesIn } from "../git/checkouts.js";
import { git, literally } from "../git/git.js";
import { hasManifestExtension } from "../manifest/files.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import { integrationTestOf } from "../project/cell-files.js";
import type { ProjectCell } from "../project/cells.js";
import { conductorsIn, type Conductor } from "../project/conductors.js";
import { linkedManifestsOf, pathsBehind } from "../project/links.js";
import { refuseClashes } from "../project/selection.js";
import { SETTINGS_FILE } from "../project/settings.js";
import { obstacleTo } from "../scaffold/obstacles.js";
import { typesFileOf } from "../scaffold/workflow-types.js";
import { listed } from "../syntax/words.js";
import { Refusal } from "../system/refusal.js";
import { readText } from "../system/text-file.js";

/** Refuses what would make every attempt at one of these cells fail, before any is paid for. */
export function refuseUnbuildable(
  { project, around }: BuildContext,
  cells: readonly ProjectCell[],
): void {
  refuseClashes(project);
  refuseBrokenTemplates(project);
  refuseEscapingCopies(project);
  if (around.runner !== "node" && !cells[0]?.language) programOf(project.root, around.runner);
  const refusal = cells.map((cell) => obstacleTo(cell, around)).find(Boolean);
  if (refusal) throw refusal;
}

/** What workers would need but not see, since it is saved and not committed. */
export async function uncommittedInputs(
  context: BuildContext,
  cells: readonly ProjectCell[],
): Promise<string[]> {
  const { project, repository } = context;
  const manifests = project.catalog.workflows().flatMap(({ steps }) => [...steps.values()]);
  const files = [
    SETTINGS_FILE,
    ...cells.flatMap(({ workflows }) => workflows.map((id) => typesFileOf(project, id))),
    ...project.catalog.workflows().map((workflow) => integrationTestOf(project, workflow)),
    ...new Set(manifests.map(({ span }) => span.source.file)),
    ...cells.flatMap((cell) => [
      cell.files.contract,
      cell.files.source,
      cell.files.test,
      ...sharedFilesOf(cell, project.settings),
      ...cell.contracts.flatMap(({ quotes }) => quotes.map(({ file }) => file)),
    ]),
  ];
  const behind = [...new Set(files)].flatMap((file) => pathsBehind(project.root, file));
  const needed = new Set(
    [...behind, ...linkedManifestsOf(project)].map((file) => fromTop(context, file)),
  );
  const folders = Object.values(project.folders).map((folder) => fromTop(context, `${folder}/`));
  const isManifest = (path: string): boolean =>
    hasManifestExtension(path) &&
    folders.some((folder) => folder === "./" || path.startsWith(folder));
  const paths = (await changesIn(repository.top)).map(({ path }) => path);
  return [...new Set(paths)].filter((path) => needed.has(path) || isManifest(path));
}

export function refusalOfUncommitted(paths: readonly string[], workCommand: string): Refusal {
  return new Refusal(
    "uncommitted",
    `Workers start from your last commit, so commit ${listed(paths)} first.`,
    [{ command: `${workCommand} --commit`, why: "commits exactly those, and goes on" }],
  );
}

/** Commits these paths and no others. Whatever else is staged stays staged. */
export async function commitInputs(
  { repository, report }: BuildContext,
  paths: readonly string[],
): Promise<void> {
  const { top } = repository;
  const untracked = (await changesIn(top))
    .filter(({ path, isUntracked }) => isUntracked && paths.includes(path))
    .map(({ path }) => path);
  const on = (args: string[], some: readonly string[]): Promise<string> =>
    git(top, [...args, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: some.map(literally).join("\0"),
    });

  if (untracked.length > 0) await on(["add", "--intent-to-add"], untracked);
  try {
    await on(["commit", "--only", "--message", "Update the manifests and scaffolds"], paths);
  } catch (error) {
    if (untracked.length > 0) await on(["rm", "--cached"], untracked);
    throw error;
  }
  report(`Committed ${listed(paths)}.`);
}

/** Worktrees are made without submodules, which is said rather than left to be found out. */
export function reportSubmodules({ repository, warn }: BuildContext): void {
  const modules = readText(join(repository.top, ".gitmodules")) ?? "";
  const paths = [...modules.matchAll(/^\s*path\s*=\s*(.+?)\s*$/gm)].flatMap(
    ([, path]) => path ?? [],
  );
  if (paths.length === 0) return;
  warn(
    `the submodules ${listed(paths)} are missing in worktrees. List what cells need from them under "copy" in ${SETTINGS_FILE}.`,
  );
}

/** Names the sub-workflows that lie too deep for a conductor of their own. */
export function reportDepthLimit({ project, report }: BuildContext, top: Conductor): void {
  const { depth } = project.settings;
  if (depth === 0) return;
  for (const { absorbed, branch } of conductorsIn(top).filter((it) => it.absorbed.length > 0)) {
    const ids = listed(absorbed.map(({ id }) => id));
    report(`Past the depth limit of ${depth}: the cells of ${ids} are built on ${branch}.`);
  }
}
