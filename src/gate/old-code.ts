// Whether a cell's code is older than its contract, as its generated file is to say to every clone.
import { join, posix } from "node:path";
import { readCommitted, type FileReader } from "../git/committed-files.js";
import { git, literally } from "../git/git.js";
import { commitOf, findRepository, type Repository } from "../git/repository.js";
import { journalOf, type Journal } from "../journal/journal.js";
import type { Ledger } from "../journal/ledger.js";
import { cellsOfProject, type ProjectCell } from "../project/cells.js";
import { projectAtCommit } from "../project/project-at-commit.js";
import type { Project } from "../project/project.js";
import { leftoverContractsOf, type LeftoverContract } from "../scaffold/leftover-contracts.js";
import {
  codeMarkOf,
  digestIn,
  isUnwritten,
  meaningOfCode,
  type CodeMark,
} from "../scaffold/marks.js";
import { withScratchFolder } from "../system/scratch-folder.js";
import { readText } from "../system/text-file.js";
import { ownersOf } from "./verification.js";

interface History {
  readonly repository: Repository;
  readonly commit: string;
}

/** A version of the project's files, and what else is known of them. */
export interface Version {
  readonly read: FileReader;
  /** The commit that they are, or were saved on top of. */
  readonly history?: History;
  readonly ledger?: Ledger;
}

/** `journal` spares reading that again, where the caller has it. */
export async function savedVersionOf(
  { root }: Project,
  journal?: Journal,
): Promise<Version & { ledger: Ledger }> {
  const repository = await findRepository(root);
  const commit = repository && (await commitOf(root, "HEAD"));
  return {
    read: (file) => readText(join(root, file)),
    history: repository && commit ? { repository, commit } : undefined,
    ledger: (journal ?? journalOf(root, repository)).read(),
  };
}

/** By the cell's id: the mark for each contract file that needs one. */
export async function marksFor(
  project: Project,
  cells: readonly ProjectCell[],
  version: Version,
): Promise<Map<string, CodeMark>> {
  const marks = new Map<string, CodeMark>();
  let leftovers: LeftoverContract[] | undefined;
  const formerFileOf = ({ id }: ProjectCell): string | undefined =>
    (leftovers ??= leftoverContractsOf(project)).find(({ heir }) => heir?.id === id)?.file;
  for (const cell of cells) {
    const mark = await markFor(cell, version, formerFileOf);
    if (mark) marks.set(cell.id, mark);
  }
  return marks;
}

/** True where the code is for another contract than the cell has now. */
export function isOld(cell: ProjectCell, marks: ReadonlyMap<string, CodeMark>): boolean {
  return (marks.get(cell.id)?.contract ?? cell.digest) !== cell.digest;
}

/** `formerFileOf` gives the contract file that a cell had before its code was moved. */
async function markFor(
  cell: ProjectCell,
  version: Version,
  formerFileOf: (cell: ProjectCell) => string | undefined,
): Promise<CodeMark | undefined> {
  const { history, ledger } = version;
  const { contract, source } = cell.files;
  if (isUnwritten(cell, version.read(source))) return undefined;
  // To move the cell, or to delete the contract file, is no way to forget what that said.
  const written =
    version.read(contract) ??
    version.read(formerFileOf(cell) ?? contract) ??
    (history && (await lastCommitted(history, contract)));
  const read: FileReader = (file) => (file === contract ? written : version.read(file));
  const mark = codeMarkOf(cell, read);
  const stated = mark?.contract ?? digestIn(written);
  if (stated === cell.digest) return mark;

  const owners = ledger ? ownersOf(cell, read, ledger).map((verdict) => verdict.contract) : [];
  const writtenFor = stated ?? owners.at(-1);
  if (writtenFor === undefined || owners.includes(cell.digest)) return undefined;
  if (!mark && owners.length === 0 && (await wasRevised(cell, version))) return undefined;
  return { code: meaningOfCode(cell, read), contract: writtenFor };
}

/** The file's text in the commit or, where it is deleted there, just before that. */
async function lastCommitted(history: History, file: string): Promise<string | undefined> {
  const last = await lastChangeOf(history, [file]);
  const textIn = async (commit: string): Promise<string | undefined> =>
    (await readCommitted(history.repository, commit, [file]))(file);
  return last === "" ? undefined : ((await textIn(last)) ?? textIn(`${last}^`));
}

/** The newest commit that touches one of these files; "" where none does. */
function lastChangeOf({ repository, commit }: History, files: readonly string[]): Promise<string> {
  const paths = files.map((file) => literally(posix.join(repository.prefix, file)));
  return git(repository.top, ["rev-list", "--max-count=1", commit, "--", ...paths]);
}

/** True where git shows that someone changed the code along with the manifest, or after it. */
async function wasRevised(cell: ProjectCell, { read, history }: Version): Promise<boolean> {
  if (!history) return false;
  const { repository, commit } = history;
  const files = [cell.files.source, cell.files.test];
  const differs = (before: FileReader): boolean =>
    meaningOfCode(cell, before) !== meaningOfCode(cell, read);
  const isWritten = (before: FileReader): boolean => !isUnwritten(cell, before(cell.files.source));

  const committed = await readCommitted(repository, commit, files);
  if (differs(committed)) return isWritten(committed);
  const last = await lastChangeOf(history, files);
  const before = await readCommitted(repository, `${last}^`, files);
  if (!isWritten(before) || !differs(before)) return false;
  return withScratchFolder(async (folder) => {
    const then = await projectAtCommit(repository, last, folder);
    return cellsOfProject(then).get(cell.id)?.digest === cell.digest;
  });
}
