// How much of a checkout a cell and its tests can see. What cannot be told counts as seen.
import { isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import type { Reach } from "../../journal/kept.js";
import type { ProjectCell } from "../../project/cells.js";
import type { Project } from "../../project/project.js";
import { packagesAmong } from "../../project/source/dependencies.js";
import { READS_NO_FILE, SCRIPT } from "../../project/source/file-kinds.js";
import {
  importResolver,
  importsIn,
  isReadable,
  type Import,
} from "../../project/source/imports.js";
import { installedPackage } from "../../project/toolchain.js";
import { fileIn } from "../../system/file-names.js";
import { readText } from "../../system/text-file.js";
import type { Checkout } from "../checkout.js";
import { hasSystemSandbox } from "../runners/confinement.js";
import { loadedFilesOf, sharedFilesOf } from "../verification.js";
import { DECLARATIONS, stemOf, type CheckoutFiles } from "./checkout-files.js";
import { isOwnPackage, mayReachOut, reachesOut } from "./package-reach.js";
import type { RunnerReach } from "./runner-reach.js";

const READS_CLOCK = /\bDate\.now\b|\bDate\s*\(\s*\)|\bnew Date\b(?!\s*\()|\bTemporal\.Now\b/;
/** What tests import of their runner, and its settings for the sake of their types. */
const OF_RUNNERS = /^(vite|vitest|vitest\/config|@jest\/globals)$/;
const TYPES_IN_COMMENT = /<reference\s+path=|@import\b|@\w+\s*\{[^}]*\bimport\(/;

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
  runner: RunnerReach,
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
  const run = follow([...own, ...runner.stems], "run", checkout, files);
  const named = [...stemsOf([contract, ...sharedFilesOf(cell, settings)]), ...run.stems];
  // Beside a script, declarations are what a build has made of a module.
  const isOnlyTypes = (file: string): boolean =>
    DECLARATIONS.test(file) && files.withStem(stemOf(file)).length === 1;
  const globals = common
    .filter((file) => isOnlyTypes(file) || files.versionOf(file).declaresGlobals)
    .map(stemOf);
  const types = follow([...named, ...globals], "types", checkout, files);

  const seesAll = ambient.includes("files") || runner.seesAll || run.seesAll || types.seesAll;
  const { network, read = [], write = [] } = settings.sandbox;
  const isBounded = hasSystemSandbox(checkout) && !network && read.length + write.length === 0;
  if (run.isLost || types.isLost || (seesAll && !isBounded)) return undefined;
  return { stems: [...types.stems], seesAll, readsClock: seesAll || run.readsClock };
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
      found.seesAll ||= use === "run" ? reachesOut(text) : TYPES_IN_COMMENT.test(text);
      found.readsClock ||= READS_CLOCK.test(text);
      const candidatesOf = importResolver(path);
      const imports = importsIn(text);
      found.seesAll ||= imports.length === 0 && !DECLARATIONS.test(file) && !isReadable(text);
      for (const one of imports) {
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
        const targets = stems
          .flatMap((stem) => files.withStem(stem))
          .filter((target) => use === "types" || !DECLARATIONS.test(target));
        if (targets.length > 0) {
          // A component or a style sheet has imports that we cannot read.
          found.seesAll ||= !targets.some((it) => SCRIPT.test(it) || it.endsWith(".json"));
        } else if (asWritten.length > 0) {
          found.isLost ||= use === "run" || stems.some(files.isBeyond);
          // The type checker may find it elsewhere, as under "rootDirs".
          found.seesAll = true;
        } else {
          found.seesAll ||= packageSeesAll(one, use, fileIn(checkout.folder, path), project);
          // Any package may be one for dates.
          found.readsClock ||= !isBuiltin(specifier) && !OF_RUNNERS.test(specifier);
        }
      }
    }
  }
  return found;
}

/** `importer` is from the project's root. */
function packageSeesAll(imported: Import, use: Use, importer: string, project: Project): boolean {
  const { specifier } = imported;
  if (isBuiltin(specifier)) return use === "run" && !READS_NO_FILE.test(specifier);
  if (OF_RUNNERS.test(specifier)) return false;
  const from = dirname(join(project.root, importer));
  const [name] = packagesAmong([imported]);
  const installed = name && installedPackage(from, name);
  if (installed)
    return isOwnPackage(project, installed) || (use === "run" && mayReachOut(project, installed));
  // An alias that only the test runner or the type checker can follow.
  if (use === "run" || !name) return true;
  return name !== "mycelium" && !installedPackage(from, `@types/${name}`);
}
