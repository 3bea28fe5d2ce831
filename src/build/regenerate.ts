// Keeps what is generated in step with the cells that reach the user's branch.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { marksFor, savedVersionOf } from "../gate/old-code.js";
import { readCommitted } from "../git/committed-files.js";
import { treeWith } from "../git/trees.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import { cellsOfProject } from "../project/cells.js";
import { projectAtCommit } from "../project/project-at-commit.js";
import type { Project } from "../project/project.js";
import { errorsIn } from "../project/selection.js";
import { formatFiles, formatted } from "../scaffold/formatter.js";
import {
  filesBehindGenerated,
  ignoredAmong,
  outdatedFiles,
  type OutdatedFile,
} from "../scaffold/outdated.js";
import { escapeAmong } from "../system/boundary.js";
import { digestOf } from "../system/digest.js";
import { withScratchFolder } from "../system/scratch-folder.js";
import { readText, replaceText } from "../system/text-file.js";
import { commitForUser } from "./hooks/commit.js";

const FORMATTERS_AT_ONCE = 4;

export interface Regenerated {
  /** The one that was given, where nothing was out of date. */
  readonly commit: string;
  readonly files: string[];
}

/** A commit on top of this one, in which every generated file is current. No branch is moved. */
export async function regenerateIn(
  context: BuildContext,
  { branch, commit }: { branch: string; commit: string },
  roles: readonly OutdatedFile["role"][] = ["contract", "types", "bundle"],
): Promise<Regenerated> {
  const { project, repository } = context;
  const outdated = (await outdatedIn(context, commit)).filter(({ role }) => roles.includes(role));
  if (outdated.length === 0) return { commit, files: [] };
  const edits = await pLimit(FORMATTERS_AT_ONCE).map(outdated, async ({ file, text }) => {
    return [fromTop(context, file), text && (await formatted(project.root, file, text))] as const;
  });
  const tree = await treeWith(repository, commit, new Map(edits));
  const purpose = { type: "chore", subject: "bring the generated files up to date" } as const;
  return {
    commit: await commitForUser(context, {
      branch,
      tree,
      parents: [commit],
      purpose,
      mayRewrite: true,
    }),
    files: outdated.map(({ file }) => file),
  };
}

/** For the generated files that the user keeps out of git. Gives those that it wrote or removed. */
export async function regenerateSaved({
  project,
  repository,
  journal,
}: BuildContext): Promise<string[]> {
  const { root } = project;
  if (errorsIn(project.catalog.workflows()).length > 0) return [];
  const saved = await savedVersionOf(project, journal);
  const marks = await marksFor(project, [...cellsOfProject(project).values()], saved);
  const outdated = writable(project, await outdatedFiles(project, repository, saved.read, marks));
  const committed = await readCommitted(repository, "HEAD", filesOf(outdated));
  const ignored = await ignoredAmong(root, filesOf(outdated));
  const own = outdated.filter(({ file, state }) =>
    state === "missing" ? ignored.includes(file) : committed(file) === undefined,
  );
  for (const { file, text } of own) {
    if (text === undefined) rmSync(join(root, file));
    else replaceText(join(root, file), text);
  }
  formatFiles(root, filesOf(own.filter(({ text }) => text !== undefined)));
  return filesOf(own);
}

async function outdatedIn(context: BuildContext, commit: string): Promise<OutdatedFile[]> {
  const { repository, journal } = context;
  const outdated = await withCommittedManifests(context, commit, async (project) => {
    if (errorsIn(project.catalog.workflows()).length > 0) {
      context.warn(
        'Nothing was generated anew, since a manifest has errors: see "mycelium check".',
      );
      return [];
    }
    const read = await readCommitted(repository, commit, filesBehindGenerated(project));
    const version = { read, history: { repository, commit }, ledger: journal.read() };
    const marks = await marksFor(project, [...cellsOfProject(project).values()], version);
    return writable(project, await outdatedFiles(project, repository, read, marks));
  });
  // A file that the user has, and has not committed, stays out of git.
  const { root } = context.project;
  const missing = filesOf(outdated.filter(({ state }) => state === "missing"));
  const unwanted = new Set([
    ...missing.filter((file) => existsSync(join(root, file))),
    ...(await ignoredAmong(root, missing)),
  ]);
  return outdated.filter(({ file }) => !unwanted.has(file));
}

/** A manifest that is only a draft in the user's folder must not reach a commit by way of the bundle. */
async function withCommittedManifests<T>(
  { project, repository }: BuildContext,
  commit: string,
  work: (project: Project) => Promise<T>,
): Promise<T> {
  const manifests = project.catalog.manifests();
  const read = await readCommitted(repository, commit, manifests);
  const isAsSaved = (file: string): boolean =>
    digestOf(read(file)) === digestOf(readText(join(project.root, file)));
  if (manifests.every(isAsSaved)) return work(project);
  return withScratchFolder(async (folder) => {
    const { catalog } = await projectAtCommit(repository, commit, folder);
    return work({ ...project, catalog });
  });
}

function writable({ root }: Project, files: readonly OutdatedFile[]): OutdatedFile[] {
  return files.filter(
    ({ file, state }) => state !== "foreign" && state !== "replaced" && !escapeAmong(root, [file]),
  );
}

function filesOf(outdated: readonly OutdatedFile[]): string[] {
  return outdated.map(({ file }) => file);
}
