// How much of a checkout a cell and its tests can see. What cannot be told counts as seen.
import { realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import type { Reach } from "../../journal/kept.js";
import type { ProjectCell } from "../../project/cells.js";
import type { Project } from "../../project/project.js";
import { packagesAmong } from "../../project/source/dependencies.js";
import { isOfTestRunner, READS_NO_FILE, SCRIPT } from "../../project/source/file-kinds.js";
import { importResolver, importsIn, type Import } from "../../project/source/imports.js";
import { foldersUpFrom, installedPackage } from "../../project/toolchain.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { fileIn } from "../../system/file-names.js";
import { isWithin } from "../../system/sandbox/rules.js";
import { readText } from "../../system/text-file.js";
import type { Checkout } from "../checkout.js";
import { hasSystemSandbox } from "../runners/confinement.js";
import { loadedFilesOf, sharedFilesOf } from "../verification.js";
import { DECLARATIONS, stemOf, type CheckoutFiles } from "./checkout-files.js";
import { mayReachOut, reachesOut } from "./package-reach.js";

const READS_CLOCK = /\bDate\.now\b|\bDate\s*\(\s*\)|\bnew Date\b(?!\s*\()|\bTemporal\.Now\b/;
/** What a test runner's settings import for the sake of their types. */
const FOR_SETTINGS = /^(vite|vitest\/config)$/;

/** Code is run, or only read by the type checker. */
type Use = "run" | "types";

interface Findings {
  readonly stems: Set<string>;
  seesAll: boolean;
  readsClock: boolean;
  /** True where an import leads to something that is not among the checkout's files. */
  isLost: boolean;
}

/** Undefined where they may see beyond the checkout. `common` are the files that bear on every cell. */
export function reachOf(
  cell: ProjectCell,
  checkout: Checkout,
  files: CheckoutFiles,
  common: readonly string[],
): Reach | undefined {
  const { settings } = checkout.around.project;
  const ambient = cell.contracts.flatMap(({ step }) => step.cell.ambient);
  // Their own commands start programs whose versions we do not know.
  if (cell.language || settings.sandbox.gate) return undefined;
  if (ambient.some((it) => it !== "files" && it !== "env")) return undefined;
  const stemsOf = (some: readonly string[]): string[] =>
    some.map((file) => stemOf(fileIn(files.top, join(checkout.folder, file))));
  const { contract, source, test } = cell.files;
  const own = stemsOf([source, test, ...loadedFilesOf(cell, settings)]);
  const run = follow([...own, ...stemsOfRunner(checkout, files, common)], "run", checkout, files);
  const named = [...stemsOf([contract, ...sharedFilesOf(cell, settings)]), ...run.stems];
  // Beside a script, declarations are what a build has made of a module.
  const isOnlyTypes = (file: string): boolean =>
    DECLARATIONS.test(file) && files.withStem(stemOf(file)).length === 1;
  const globals = common
    .filter((file) => isOnlyTypes(file) || files.versionOf(file).declaresGlobals)
    .map(stemOf);
  const types = follow([...named, ...globals], "types", checkout, files);

  const seesAll = ambient.includes("files") || run.seesAll || types.seesAll;
  const { network, read = [], write = [] } = settings.sandbox;
  const isBounded = hasSystemSandbox(checkout) && !network && read.length + write.length === 0;
  if (run.isLost || types.isLost || (seesAll && !isBounded)) return undefined;
  return { stems: [...types.stems], seesAll, readsClock: run.readsClock };
}

function follow(roots: string[], use: Use, checkout: Checkout, files: CheckoutFiles): Findings {
  const { project } = checkout.around;
  const found = { stems: new Set(roots), seesAll: false, readsClock: false, isLost: false };
  for (const stem of found.stems) {
    for (const file of files.withStem(stem)) {
      // A linked file's imports start from where it really is.
      found.isLost ||= files.links.has(file);
      if (!SCRIPT.test(file) || (use === "run" && DECLARATIONS.test(file))) continue;
      const path = join(files.top, file);
      // Noted before it is read, so that a save in between is seen.
      files.versionOf(file);
      const text = readText(path) ?? "";
      found.seesAll ||= use === "run" ? reachesOut(text) : /<reference\s+path=/.test(text);
      found.readsClock ||= READS_CLOCK.test(text);
      const candidatesOf = importResolver(path);
      for (const one of importsIn(text)) {
        const { specifier, isTypeOnly } = one;
        if (use === "run" && isTypeOnly) continue;
        if (specifier.startsWith("node:")) {
          found.seesAll ||= use === "run" && !READS_NO_FILE.test(specifier);
          continue;
        }
        const asWritten = specifier.startsWith(".") ? [resolve(dirname(path), specifier)] : [];
        const stems = [...candidatesOf(specifier), ...asWritten].map((candidate) =>
          stemOf(fileIn(files.top, candidate)),
        );
        for (const stem of stems) found.stems.add(stem);
        if (stems.some((stem) => files.withStem(stem).length > 0)) continue;
        if (asWritten.length > 0) found.isLost ||= use === "run" || stems.some(files.isBeyond);
        else found.seesAll ||= packageSeesAll(one, use, fileIn(checkout.folder, path), project);
      }
    }
  }
  return found;
}

/** `importer` is from the project's root. */
function packageSeesAll(imported: Import, use: Use, importer: string, project: Project): boolean {
  const { specifier } = imported;
  if (READS_NO_FILE.test(specifier) || FOR_SETTINGS.test(specifier)) return false;
  const [name] = packagesAmong([imported]);
  const installed = name && installedPackage(dirname(join(project.root, importer)), name);
  // One of Node's modules, or an alias that only the test runner knows.
  if (!installed) return use === "run";
  const folder = realpathSync(installed);
  const top = realpathSync(foldersUpFrom(project.root).at(-1) ?? project.root);
  const isOwn = isWithin(top, folder) && !folder.slice(top.length).includes("node_modules");
  return isOwn || (use === "run" && mayReachOut(project, folder));
}

/** The test runner's settings, its mocks, and whatever a word in those settings may name. */
function stemsOfRunner(
  { around, folder }: Checkout,
  files: CheckoutFiles,
  common: readonly string[],
): string[] {
  if (around.runner === "node") return [];
  return common.flatMap((file) => {
    if (file.includes("__mocks__/")) return stemOf(file);
    const path = join(files.top, file);
    const isPackage = /(^|\/)package\.json$/.test(file);
    if (!isWithin(dirname(path), folder) || !(isPackage || isOfTestRunner(file))) return [];
    const text = readText(path) ?? "";
    const written: unknown = isPackage ? parse(text) : undefined;
    const settings = isPlainObject(written) ? JSON.stringify(written[around.runner] ?? "") : text;
    const named = (settings.match(/[\w@.-][\w@./-]*/g) ?? [])
      .map((name) => stemOf(fileIn(files.top, resolve(dirname(path), name))))
      .filter((stem) => files.withStem(stem).length > 0);
    return [stemOf(file), ...named];
  });
}
