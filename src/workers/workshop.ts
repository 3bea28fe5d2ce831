import { mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { cellsOfProject, type ProjectCell } from "../authoring/cells.js";
import { type Surroundings, surroundingsOf } from "../authoring/scaffold/templates.js";
import type { Repository } from "../project/git/repository.js";
import { type Journal, journalOf } from "../project/journal/journal.js";
import type { Project } from "../project/project.js";
import { stateFolderOf } from "../project/state-folder.js";
import type { Need } from "../project/tasks/task.js";

export interface Session {
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  readonly report: (line: string) => void;
  readonly warn: (text: string) => void;
  readonly waitsFor?: (need: Need) => void;
}

/** What all the work of one launcher shares. Its rules come from the user's checkout alone. */
export interface Workshop extends Session {
  readonly project: Project;
  readonly around: Surroundings;
  readonly repository: Repository;
  readonly journal: Journal;
  readonly cells: ReadonlyMap<string, ProjectCell>;
  /** The three files of every cell, as paths from the top of the repository. */
  readonly cellPaths: ReadonlySet<string>;
}

export function workshopOf(project: Project, repository: Repository, session: Session): Workshop {
  const { env, signal, report, warn, waitsFor } = session;
  const journal = journalOf(project.root, repository);
  const around = surroundingsOf(project);
  const cells = cellsOfProject(project);
  const cellPaths = new Set(
    [...cells.values()]
      .flatMap(({ files }) => [files.contract, files.source, files.test])
      .map((file) => posix.join(repository.prefix, file)),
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
export function outsideFolder({ repository }: Workshop, ...names: string[]): string {
  const { commonFolder, prefix } = repository;
  const home = basename(commonFolder) === ".git" ? dirname(commonFolder) : commonFolder;
  const folder = stateFolderOf(join(home, prefix));
  mkdirSync(folder, { recursive: true });
  // Git and the test runners report real paths.
  return join(realpathSync(folder), ...names);
}

/** A file of the project, as a path from the top of the repository. */
export function fromTop({ repository }: Workshop, file: string): string {
  return posix.join(repository.prefix, file);
}

/** At most a few paths by name, for a message. */
export function listed(paths: readonly string[], most = 10): string {
  const rest = paths.length > most ? ` and ${paths.length - most} more` : "";
  return paths.slice(0, most).join(", ") + rest;
}
