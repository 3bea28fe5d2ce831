// What `changes` and `clean` do.
import { changesOf, type CellChange } from "../../build/changes.js";
import { cleanUp, type Cleaning } from "../../build/clean.js";
import { requireRepository } from "../../git/repository.js";
import { buildContextOf, type BuildContext } from "../../project/build-context.js";
import { projectAt } from "../../project/project.js";
import { cellNamed, select } from "../../project/selection.js";
import type { Context } from "../command.js";

async function buildContextAt(context: Context): Promise<BuildContext> {
  const project = projectAt(context.cwd);
  return buildContextOf(project, await requireRepository(project.root), context);
}

export async function showChanges(targets: string[], context: Context): Promise<CellChange[]> {
  const build = await buildContextAt(context);
  return changesOf(build, select(build.project, { targets, cwd: context.cwd }));
}

export async function cleanProject(names: string[], context: Context): Promise<Cleaning> {
  const build = await buildContextAt(context);
  // A cell may have left the manifest since it was launched.
  const idOf = (name: string): string =>
    build.journal.read().jobOf(name) ? name : cellNamed(build.project, name).id;
  return cleanUp(build, names.map(idOf));
}
