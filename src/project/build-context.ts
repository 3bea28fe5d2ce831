import { mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import type { Repository } from "../git/repository.js";
import { journalOf, type Journal } from "../journal/journal.js";
import type { Need } from "../journal/tasks/task.js";
import { stateFolderOf } from "../system/state-folder.js";
import { cellsOfProject, filesOnlyOf, type ProjectCell } from "./cells.js";
import type { Project } from "./project.js";
import { surroundingsOf, type Surroundings } from "./surroundings.js";

export interface Session {
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  readonly report: (line: string) => void;
  readonly warn: (text: string) => void;
  readonly waitsFor?: (need: Need) => void;
}

/** What all the work of one launcher shares. Its rules come from the user's checkout alone. */
export interface BuildContext extends Session {
  readonly project: Project;
  readonly around: Surroundings;
  readonly repository: Repository;
  readonly journal: Journal;
  readonly cells: ReadonlyMap<string, ProjectCell>;
  /** The files that hold nothing but a cell, as paths from the top of the repository. */
  readonly cellPaths: ReadonlySet<string>;
}

export function buildContextOf(
  project: Project,
  repository: Repository,
  session: Session,
): BuildContext {
  const { env, signal, report, warn, waitsFor } = session;
  const journal = journalOf(project.root, repository);
  const around = surroundingsOf(project);
  const cells = cellsOfProject(project);
  const cellPaths = new Set(
    [...cells.values()].flatMap(filesOnlyOf).map((file) => posix.join(repository.prefix, file)),
  );
  return {
    project,
    around,
    repository,
    journal,
    cells,
    cellPaths,
    env,
    signal,
    report,
    warn,
    waitsFor,
  };
}

/** A folder of the project's outside its tree, made if it is not there. */
export function outsideFolder({ repository }: BuildContext, ...names: string[]): string {
  const { commonFolder, prefix } = repository;
  const home = basename(commonFolder) === ".git" ? dirname(commonFolder) : commonFolder;
  const folder = stateFolderOf(join(home, prefix));
  mkdirSync(folder, { recursive: true });
  // Git and the test runners report real paths.
  return join(realpathSync(folder), ...names);
}

/** A file of the project, as a path from the top of the repository. */
export function fromTop({ repository }: BuildContext, file: string): string {
  return posix.join(repository.prefix, file);
}
