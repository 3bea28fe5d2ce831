// What `work` and `doctor` find out about the project's packages and tools, before an agent is paid.
import { dirname, join } from "node:path";
import { warningsOnTypes } from "../gate/checks/types.js";
import { builtFilesOf, unbuiltAmong } from "../gate/packages/built-files.js";
import { installationOf } from "../gate/packages/installed.js";
import { enclosureOf } from "../gate/runners/confinement.js";
import { compilerOf, typeErrorsIn } from "../gate/types/type-errors.js";
import { loadedFilesOf, sharedFilesOf } from "../gate/verification.js";
import { askGit } from "../git/git.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { installCommand } from "../project/package-manager.js";
import { withPackageCommands } from "../project/programs.js";
import { fileIn } from "../project/project.js";
import { SETTINGS_FILE } from "../project/settings.js";
import { tsconfigsBehind } from "../project/source/configuration.js";
import {
  missingAmong,
  outsideImportsOf,
  packagesAmong,
  withImports,
} from "../project/source/dependencies.js";
import { declaredPackages } from "../project/toolchain.js";
import { counted, listed } from "../syntax/words.js";
import { supervise } from "../system/processes/supervise.js";
import { Refusal } from "../system/refusal.js";
import { readText } from "../system/text-file.js";
import { tsconfigPathOf } from "../system/tsconfig.js";

/** Refuses what would fail every attempt at these cells. Gives what is only worth a warning. */
export async function tryToolchain(
  context: BuildContext,
  all: readonly ProjectCell[],
): Promise<string[]> {
  await refuseMissingCommands(context);
  const cells = all.filter(({ language }) => !language);
  if (cells.length === 0) return [];
  const { root, settings } = context.project;
  const reached = (filesOf: typeof sharedFilesOf, withTypes: boolean): string[] =>
    withImports(
      cells.flatMap((cell) => filesOf(cell, settings)).map((file) => join(root, file)),
      { withTypes },
    );
  const loaded = reached(loadedFilesOf, false);
  for (const path of loaded) refuseMissingPackages(root, path);
  const compiler = compilerOf(context.project);
  const sources = cells.map(({ files }) => join(root, files.source));
  const sourcesByTsconfig = new Map(sources.map((path) => [tsconfigPathOf(path) ?? "", path]));
  const tsconfigs = compiler ? tsconfigsBehind([...sourcesByTsconfig.keys()]) : [];
  const unseen = await whyUnseen(context, [...loaded, ...tsconfigs]);
  if (unseen) throw new Refusal("missing-file", unseen);
  if (compiler) await refuseBrokenTypeChecker(context, compiler, sourcesByTsconfig.values());
  const unseenTypes = await whyUnseen(context, reached(sharedFilesOf, true));
  return [unseenTypes ?? [], warningsOnTypes(context.project, cells)].flat();
}

async function refuseMissingCommands({
  project,
  around,
  env,
  signal,
}: BuildContext): Promise<void> {
  // There, a shell cannot be asked for its built-in commands.
  if (process.platform === "win32") return;
  const folder = project.root;
  for (const line of project.settings.commands) {
    const program = /^\s*(\w[\w.-]*)(\s|$)/.exec(line)?.[1];
    if (program === undefined) continue;
    const enclosure = enclosureOf({ around, env, signal, folder });
    const { status } = await supervise({
      ...enclosure,
      command: `command -v ${program}`,
      cwd: folder,
      env: withPackageCommands(enclosure.env, folder),
      timeoutMs: project.settings.commandSeconds * 1000,
      signal,
    });
    if (status === 0) continue;
    throw new Refusal(
      "bad-settings",
      `Install ${program}, or correct "commands" in ${SETTINGS_FILE}: it is neither in node_modules/.bin nor on the PATH.`,
    );
  }
}

/** A name that no package.json declares may be an alias that only the test runner knows. */
function refuseMissingPackages(root: string, path: string): void {
  const imports = outsideImportsOf(path, readText(path) ?? "");
  const names = packagesAmong(imports.filter(({ isTypeOnly }) => !isTypeOnly));
  const folder = dirname(path);
  const declared = declaredPackages(folder);
  const missing = missingAmong(folder, names, root).filter((name) => declared.includes(name));
  const file = fileIn(root, path);
  if (missing.length > 0) {
    throw new Refusal(
      "no-packages",
      `Install ${listed(missing)} first: ${file} cannot load without.`,
      [{ command: installCommand(root), why: "installs the project's packages" }],
    );
  }
  const unbuilt = unbuiltAmong(folder, names);
  if (unbuilt.length === 0) return;
  throw new Refusal(
    "no-packages",
    `Build ${listed(unbuilt)} first: ${file} imports files that only a build writes.`,
  );
}

/** Names those of these files that git ignores, and that are not copied to a worktree either. */
async function whyUnseen(
  context: BuildContext,
  paths: readonly string[],
): Promise<string | undefined> {
  const { root, settings } = context.project;
  const files = paths
    .map((path) => fileIn(root, path))
    .filter((file) => !settings.copy.some((one) => file === one || file.startsWith(`${one}/`)));
  if (files.length === 0) return undefined;
  const { stdout } = await askGit(root, ["check-ignore", "-z", "--stdin"], {
    input: files.join("\0"),
  });
  const ignored = stdout.toString().split("\0").filter(Boolean);
  const built = new Set(ignored.length > 0 ? builtFilesOf(installationOf(root)) : []);
  const [first, ...more] = ignored.filter((file) => !built.has(fromTop(context, file)));
  if (first === undefined) return undefined;
  const named = listed([first, ...(more.length > 0 ? [counted(more.length, "more file")] : [])]);
  return `Workers and the gate would lack ${named}, which git ignores and the cells need. List the file or its folder under "copy" in ${SETTINGS_FILE}.`;
}

async function refuseBrokenTypeChecker(
  { project, around, env, signal }: BuildContext,
  compiler: string,
  sources: Iterable<string>,
): Promise<void> {
  for (const under of sources) {
    const checkout = { around, env, signal, folder: project.root };
    const errors = await typeErrorsIn(checkout, compiler, { under, judged: [], overlay: {} });
    if (errors === "") continue;
    throw new Refusal(
      "bad-settings",
      `TypeScript can check no cell until this is mended:\n${errors}`,
    );
  }
}
