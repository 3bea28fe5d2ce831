// The generated files that a version of the project lacks, or has out of date.
import { join, posix } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { FileReader } from "../git/committed-files.js";
import { askGit } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import { isThere } from "../project/cell-code.js";
import { cellIdsOf, cellsOfProject, type ProjectCell } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { importResolver, importsIn } from "../project/source/imports.js";
import { surroundingsOf } from "../project/surroundings.js";
import { readText } from "../system/text-file.js";
import { bundleFileOf, bundleOf, isBundle } from "./bundle.js";
import { leftoverContractsOf } from "./leftover-contracts.js";
import { digestIn, type CodeMark } from "./marks.js";
import { isCurrent } from "./meaning.js";
import { contractFileOf } from "./templates.js";
import { hasTypes, isTypesFile, leftoverTypesOf, typesFileOf, typesOf } from "./workflow-types.js";

export interface OutdatedFile {
  readonly file: string;
  readonly role: "contract" | "types" | "bundle";
  /** A "foreign" file is the user's own, in the place of a generated one. A "replaced" one is a leftover that is still imported. */
  readonly state: "missing" | "stale" | "leftover" | "replaced" | "foreign";
  /** What it should hold. Absent for a leftover. */
  readonly text?: string;
}

const IS_OURS = {
  contract: (text: string) => digestIn(text) !== undefined,
  types: isTypesFile,
  bundle: isBundle,
};

/** Every file that `outdatedFiles` reads. */
export function filesBehindGenerated(project: Project): string[] {
  return [
    ...[...cellsOfProject(project).values()].flatMap(({ files }) => {
      return [files.contract, files.source, files.test];
    }),
    ...project.catalog.workflows().map(({ id }) => typesFileOf(project, id)),
    ...leftoverTypesOf(project),
    ...leftoverContractsOf(project).map(({ file }) => file),
    bundleFileOf(project),
  ];
}

/** Nothing is missed of a cell that has no file yet, nor of a workflow that has only such cells. */
export async function outdatedFiles(
  project: Project,
  repository: Repository | undefined,
  read: FileReader,
  marks: ReadonlyMap<string, CodeMark>,
): Promise<OutdatedFile[]> {
  const bundle = bundleFileOf(project);
  // Git looks while the contracts are compared.
  const wanted =
    read(bundle) === undefined
      ? repository && isImported(repository, join(project.root, bundle))
      : Promise.resolve(isBundle(read(bundle)));
  const [isWanted, outdated] = await Promise.all([
    wanted,
    nextTurn().then(() => outdatedBesideBundle(project, read, marks)),
  ]);
  if (!isWanted) return outdated;
  const begun = begunIn(project, read);
  if (isCurrent(read(bundle), bundleOf(project, begun, read, { hasSnapshots: false })))
    return outdated;
  return [...outdated, ...unlessCurrent(read, "bundle", bundle, bundleOf(project, begun, read))];
}

function begunIn(project: Project, read: FileReader): ProjectCell[] {
  return [...cellsOfProject(project).values()].filter((cell) =>
    isThere(cell, read(cell.files.source)),
  );
}

function unlessCurrent(
  read: FileReader,
  role: OutdatedFile["role"],
  file: string,
  text: string,
): OutdatedFile[] {
  const written = read(file);
  if (written === undefined) return [{ file, role, state: "missing", text }];
  if (isCurrent(written, text)) return [];
  const isOurs = written.trim() === "" || IS_OURS[role](written);
  return [{ file, role, state: isOurs ? "stale" : "foreign", text }];
}

function outdatedBesideBundle(
  project: Project,
  read: FileReader,
  marks: ReadonlyMap<string, CodeMark>,
): OutdatedFile[] {
  const around = surroundingsOf(project);
  const cells = [...cellsOfProject(project).values()];
  const begunIds = new Set(begunIn(project, read).map(({ id }) => id));
  const outdated: OutdatedFile[] = [];
  const expect = (role: OutdatedFile["role"], file: string, text: string): void =>
    void outdated.push(...unlessCurrent(read, role, file, text));

  for (const cell of cells) {
    const { contract } = cell.files;
    if (!begunIds.has(cell.id) && read(contract) === undefined) continue;
    expect("contract", contract, contractFileOf(cell, around, marks.get(cell.id)));
  }
  for (const workflow of project.catalog.workflows().filter((it) => hasTypes(project, it))) {
    const [file, ids] = [typesFileOf(project, workflow.id), cellIdsOf(workflow)];
    if (ids.length === 0 || ids.some((id) => begunIds.has(id)) || read(file) !== undefined)
      expect("types", file, typesOf(workflow, file, around));
  }
  for (const file of leftoverTypesOf(project).filter((it) => read(it) !== undefined))
    outdated.push({ file, role: "types", state: "leftover" });
  for (const { file, importers } of leftoverContractsOf(project)) {
    const state = importers.length > 0 ? "replaced" : "leftover";
    if (read(file) !== undefined) outdated.push({ file, role: "contract", state });
  }
  return outdated;
}

/** A project asks for a bundle by importing it, which it may do before there can be one. */
async function isImported({ top }: Repository, path: string): Promise<boolean> {
  const search = ["grep", "-l", "-z", "-I", "--untracked", "-F", posix.parse(path).name];
  const { stdout } = await askGit(top, [...search, "--", "*.*[jt]s", "*.[jt]sx"]);
  const importers = stdout.toString().split("\0").filter(Boolean);
  return importers.some((file) => {
    const candidatesOf = importResolver(join(top, file));
    const imports = importsIn(readText(join(top, file)) ?? "");
    return imports.some(({ specifier }) => candidatesOf(specifier).includes(path));
  });
}

/** Those of these files of the project that git is told to leave out. */
export async function ignoredAmong(root: string, files: readonly string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const input = files.map((file) => `./${file}\0`).join("");
  const { stdout } = await askGit(root, ["check-ignore", "-z", "--stdin"], { input });
  const ignored = new Set(stdout.toString().split("\0"));
  return files.filter((file) => ignored.has(`./${file}`));
}
