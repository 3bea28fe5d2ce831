import { join } from "node:path";
import { refuseBrokenTemplates } from "../brief/override.js";
import { refuseEscapingCopies } from "../gate/link-dependencies.js";
import { programOf } from "../gate/runners/runners.js";
import type { BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { conductorsIn, type Conductor } from "../project/conductors.js";
import { refusePlugAndPlay } from "../project/package-manager.js";
import { refuseClashes } from "../project/selection.js";
import { SETTINGS_FILE } from "../project/settings.js";
import type { Surroundings } from "../project/surroundings.js";
import { testPlaceFor, testSearchOf } from "../project/test-places.js";
import { obstacleTo } from "../scaffold/obstacles.js";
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
  if (!cells[0]?.language) refuseUntestable(around, cells);
  const refusal = cells.map((cell) => obstacleTo(cell, around)).find(Boolean);
  if (refusal) throw refusal;
}

function refuseUntestable({ project, runner }: Surroundings, cells: readonly ProjectCell[]): void {
  refusePlugAndPlay(project.root);
  if (runner === "node") return;
  programOf(project.root, runner);
  const search = testSearchOf(project.root, runner);
  const lost = cells.map(({ files }) => files.test).find((file) => search?.finds(file) === false);
  if (!search || lost === undefined) return;
  const place = testPlaceFor(search);
  const values = place ? `, as to "${place.folder}/cells" and "${place.suffix}"` : "";
  throw new Refusal(
    "bad-settings",
    `${search.file} keeps ${runner} from finding ${lost}. Set "paths.tests" and "testSuffix" in ${SETTINGS_FILE}${values}.`,
  );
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
