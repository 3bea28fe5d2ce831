import { parentBranchOf } from "../git/branch-names.js";
import { readCommitted, type FileReader } from "../git/committed-files.js";
import { askGit, literally } from "../git/git.js";
import { mergeBase, type Repository } from "../git/repository.js";
import { essenceOfCell } from "../project/cell-code.js";
import { cellsOfProject, type ProjectCell } from "../project/cells.js";
import { collectionsIn, type Collection } from "../project/conductors.js";
import type { Project } from "../project/project.js";

/** What a collecting branch holds that the user's does not. */
export interface Unlanded extends Collection {
  /** Gives only the files that it has changed since it last met the user's branch, and changed for this cell. */
  readonly readerFor: (cell: ProjectCell) => FileReader;
  /** True where it is a sub-workflow's, and has commits that its parent lacks. */
  readonly isUnfolded: boolean;
}

export async function unlandedWork(project: Project, repository: Repository): Promise<Unlanded[]> {
  const { cells, tests } = project.settings.paths;
  const named = [...cellsOfProject(project).values()].flatMap(({ impl, files }) =>
    impl ? [files.source, files.contract].map(literally) : [],
  );
  const collections = await collectionsIn(project, repository);
  const works = collections.map(async (collection) => {
    const { branch, tip } = collection;
    const diff = ["diff", "--name-only", "--no-renames", "--relative", "-z", `HEAD...${tip}`];
    // This fails where HEAD shares no history with the branch, and then nothing can be landed.
    const { stdout } = await askGit(project.root, [...diff, "--", cells, tests, ...named]);
    const changed = stdout.toString().split("\0").slice(0, -1);
    const read = await readCommitted(repository, tip, changed);
    const fork =
      named.length > 0 && changed.length > 0 ? await mergeBase(repository, "HEAD", tip) : undefined;
    const before = fork === undefined ? undefined : await readCommitted(repository, fork, changed);
    const readerFor = (cell: ProjectCell): FileReader => {
      const { source } = cell.files;
      const isAsBefore =
        cell.impl &&
        !cell.impl.helpers?.length &&
        essenceOfCell(cell, before?.(source)) === essenceOfCell(cell, read(source));
      return (file) => (isAsBefore && file === source ? undefined : read(file));
    };
    const parent = parentBranchOf(branch);
    const above = collections.find((other) => other.branch === parent)?.tip ?? "HEAD";
    const isUnfolded = parent !== undefined && (await mergeBase(repository, tip, above)) !== tip;
    return { ...collection, readerFor, isUnfolded };
  });
  return Promise.all(works);
}
