// What workers need from the user's checkout, and `work --commit`.
import { join } from "node:path";
import { sharedFilesOf } from "../gate/verification.js";
import { changesIn, treeOfSaved, type Change } from "../git/checkouts.js";
import { readCommitted } from "../git/committed-files.js";
import { git, literally, usersEnvironment } from "../git/git.js";
import { headOf } from "../git/repository.js";
import { hasManifestExtension } from "../manifest/files.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import { exportNameOf, isThere } from "../project/cell-code.js";
import { integrationTestOf } from "../project/cell-files.js";
import type { ProjectCell } from "../project/cells.js";
import { linkedManifestsOf, pathsBehind } from "../project/links.js";
import { SETTINGS_FILE } from "../project/settings.js";
import { hasSameParts, withExportOf } from "../project/shared-file.js";
import { filesBehindTypes } from "../project/source-types/changes.js";
import { untouchedSetUpFiles } from "../scaffold/init.js";
import { isUnwritten } from "../scaffold/marks.js";
import { isCurrent } from "../scaffold/meaning.js";
import { fakesFileOf, resourcesFileOf } from "../scaffold/resource-templates.js";
import { stubOf } from "../scaffold/templates.js";
import { typesFileOf } from "../scaffold/workflow-types.js";
import { listed } from "../syntax/words.js";
import { leavesRepository } from "../system/boundary.js";
import { supervise } from "../system/processes/supervise.js";
import { Refusal } from "../system/refusal.js";
import { readText } from "../system/text-file.js";
import { judgeCommit } from "./hooks/judge.js";

/** What is saved and not committed, by paths from the top. */
export interface Uncommitted {
  /** Manifests, specifications, settings and generated files, which `--commit` commits. */
  readonly ours: readonly string[];
  /** The user's own code that workers need. Only they know what belongs in a commit with it. */
  readonly theirs: readonly string[];
  /** All else that differs. */
  readonly others: readonly string[];
}

export async function uncommittedInputs(
  context: BuildContext,
  cells: readonly ProjectCell[],
): Promise<Uncommitted> {
  const { project, repository } = context;
  const workflows = project.catalog.workflows();
  const manifests = workflows.flatMap(({ steps }) => [...steps.values()]);
  const pathsOf = (files: readonly string[]): Set<string> =>
    new Set(
      [...new Set(files)]
        .flatMap((file) => pathsBehind(project.root, file))
        .map((file) => fromTop(context, file)),
    );
  const scaffolds = pathsOf([
    project.settings.paths.resources,
    project.settings.paths.fakes,
    ...workflows.map((workflow) => integrationTestOf(project, workflow)),
    ...cells.flatMap(({ files, impl }) => (impl ? files.test : [files.source, files.test])),
    ...(await sharedFilesWithNoOtherChange(context, cells)),
  ]);
  const needed = pathsOf([
    ...filesBehindTypes(project),
    ...workflows.map((workflow) => integrationTestOf(project, workflow)),
    ...cells.flatMap((cell) => [
      cell.files.source,
      cell.files.test,
      ...sharedFilesOf(cell, project.settings),
      ...cell.contracts.flatMap(({ quotes }) => quotes.map(({ file }) => file)),
    ]),
  ]);
  const committable = pathsOf([
    SETTINGS_FILE,
    ...project.settings.specs.filter((file) => !leavesRepository(project.root)(file)),
    ...linkedManifestsOf(project),
    ...manifests.map(({ span }) => span.source.file),
    ...cells.flatMap((cell) => [
      cell.files.contract,
      ...cell.workflows.map((id) => typesFileOf(project, id)),
    ]),
    // A file that several cells share imports the contract of each.
    ...[...context.cells.values()]
      .filter(({ files }) => cells.some((cell) => cell.files.source === files.source))
      .map(({ files }) => files.contract),
    ...(await untouchedScaffolds(context, cells)),
  ]);
  const folders = Object.values(project.folders).map((folder) => fromTop(context, `${folder}/`));
  const isOurs = (path: string): boolean =>
    committable.has(path) ||
    (hasManifestExtension(path) && folders.some((it) => it === "./" || path.startsWith(it)));
  const changes = await changesIn(repository.top);
  const setUp = pathsOf(untouchedSetUpFiles(project));
  const isOfSetUp = ({ path, isUntracked }: Change): boolean => isUntracked && setUp.has(path);
  const paths = [...new Set(changes.filter((it) => !isOfSetUp(it)).map(({ path }) => path))];
  // Workers can do without what `init` made, so it is no reason for a commit, and only goes along with one.
  const withSetUp = (ours: string[]): string[] =>
    ours.length > 0 ? [...ours, ...changes.filter(isOfSetUp).map(({ path }) => path)] : [];
  const rest = paths.filter((path) => !isOurs(path));
  // Scaffolds that the user has filled in go along only where no other change could belong with them.
  if (rest.every((path) => needed.has(path) && scaffolds.has(path)))
    return { ours: withSetUp(paths), theirs: [], others: [] };
  return {
    ours: withSetUp(paths.filter(isOurs)),
    theirs: rest.filter((path) => needed.has(path)),
    others: rest.filter((path) => !needed.has(path)),
  };
}

/** The files that `impl` names, where nothing but the code of cells differs from the last commit. */
async function sharedFilesWithNoOtherChange(
  { project, repository, cells: all }: BuildContext,
  cells: readonly ProjectCell[],
): Promise<string[]> {
  const shared = [...new Set(cells.flatMap(({ impl, files }) => (impl ? files.source : [])))];
  const committed = await readCommitted(repository, "HEAD", shared);
  return shared.filter((file) => {
    const saved = readText(join(project.root, file)) ?? "";
    const withCells = [...all.values()]
      .filter(({ files }) => files.source === file)
      .reduce(
        (text, cell) => withExportOf(saved, text, exportNameOf(cell)) ?? text,
        committed(file) ?? "",
      );
    return hasSameParts(withCells, saved);
  });
}

/** Scaffolds in which nobody has written, and so hold nothing of the user's own. */
async function untouchedScaffolds(
  { project, repository, around, cells: all }: BuildContext,
  cells: readonly ProjectCell[],
): Promise<string[]> {
  const read = (file: string): string | undefined => readText(join(project.root, file));
  const { resources, fakes } = project.settings.paths;
  const names = [...new Set(cells.flatMap((cell) => (cell.language ? [] : cell.requires)))];
  const isStub = (cell: ProjectCell): boolean => isUnwritten(cell, read(cell.files.source));
  const stubs = cells.filter(isStub);
  const shared = stubs.flatMap(({ impl, files }) => (impl ? files.source : []));
  const committed = await readCommitted(repository, "HEAD", shared);
  // A file that a cell shares with the user's code must have gained nothing but stubs.
  const hasOnlyStubs = (file: string): boolean => {
    const added = [...all.values()].filter(
      (cell) =>
        cell.files.source === file && isThere(cell, read(file)) && !isThere(cell, committed(file)),
    );
    const stubbed = added.reduce((text, cell) => stubOf(cell, around, text), committed(file) ?? "");
    return isCurrent(read(file), stubbed);
  };
  return [
    ...stubs
      .map(({ files }) => files.source)
      .filter((file) => !shared.includes(file) || hasOnlyStubs(file)),
    // The test of a stub is the worker's to rewrite, whichever contract it was generated for.
    ...stubs.map(({ files }) => files.test),
    ...(isCurrent(read(resources), resourcesFileOf(names, around)) ? [resources] : []),
    ...(isCurrent(read(fakes), fakesFileOf(names, around)) ? [fakes] : []),
  ];
}

/** Undefined where workers lack nothing. */
export function refusalOfUncommitted(
  { ours, theirs, others }: Uncommitted,
  workCommand: string,
): Refusal | undefined {
  const lead = `Workers start from your last commit, so commit ${listed([...theirs, ...ours])} first.`;
  if (theirs.length > 0) {
    const own = `--commit takes only manifests and generated files, since your own ${listed(theirs)} may belong with other changes.`;
    const more = others.length > 0 ? ` These differ too: ${listed(others)}.` : "";
    return new Refusal("dirty-tree", `${lead} ${own}${more}`);
  }
  const next = { command: `${workCommand} --commit`, why: "commits exactly those, and goes on" };
  return ours.length > 0 ? new Refusal("uncommitted", lead, [next]) : undefined;
}

/** Commits these paths and no others. Whatever else is staged stays staged. */
export async function commitInputs(context: BuildContext, paths: readonly string[]): Promise<void> {
  const { repository, report, project, signal } = context;
  const { top } = repository;
  const head = await headOf(top);
  const saved = await treeOfSaved(repository, head, paths);
  const branch = (await git(top, ["branch", "--show-current"])) || "detached";
  const purpose = { type: "chore", subject: "update the manifests and scaffolds" } as const;
  const draft = { branch, parents: [head] as const, tree: saved, purpose, mayRewrite: true };
  const { tree, message } = await judgeCommit(context, draft);
  if (tree !== saved) {
    // As a patch, which git refuses rather than undo what was typed meanwhile.
    const patch = await git(top, ["diff-tree", "-r", "--patch", "--binary", saved, tree]);
    await git(top, ["apply", "--whitespace=nowarn"], { input: `${patch}\n` });
  }

  const untracked = (await changesIn(top))
    .filter(({ path, isUntracked }) => isUntracked && paths.includes(path))
    .map(({ path }) => path);
  const on = (args: string[], some: readonly string[]): Promise<string> =>
    git(top, [...args, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: some.map(literally).join("\0"),
    });
  if (untracked.length > 0) await on(["add", "--intent-to-add"], untracked);
  try {
    await on(["commit", "--only", "--allow-empty", `--message=${message}`], paths);
  } catch (error) {
    if (untracked.length > 0) await on(["rm", "--cached"], untracked);
    throw error;
  }
  report(`Committed ${listed(paths)}.`);
  // As for any commit on the user's own branch, and as there, its status does not count.
  await supervise({
    command: "git",
    args: ["hook", "run", "--ignore-missing", "post-commit"],
    cwd: top,
    env: usersEnvironment(),
    signal,
    timeoutMs: project.settings.commandSeconds * 1000,
  });
}
