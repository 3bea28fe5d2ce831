import { dirname, join } from "node:path";
import type { Failure } from "../../journal/events.js";
import { cellsOfProject, type ProjectCell } from "../../project/cells.js";
import { fileIn } from "../../project/project.js";
import {
  missingAmong,
  outsideImportsOf,
  packagesAmong,
} from "../../project/source/dependencies.js";
import { importResolver, importsIn } from "../../project/source/imports.js";
import { digestIn } from "../../scaffold/marks.js";
import { readText } from "../../system/text-file.js";
import type { Check, CheckResult, Submission } from "../check.js";
import { codeIn } from "../checkout.js";
import { unbuiltAmong } from "../packages/built-files.js";
import { usersRootOf } from "../runners/confinement.js";

/** Neither file imports another cell, or a package that is not installed. */
export const imports: Check = {
  name: "imports",
  appliesTo: ({ cell, stage }) => !cell.language && stage !== "plan",
  run: checkImports,
};

function checkImports(submission: Submission): CheckResult {
  const { cell, around, folder } = submission;
  const { files } = cell;
  const { sources, named } = sourcesOf(cellsOfProject(around.project));
  const own = [files.source, files.contract, ...cell.helpers.map((it) => it.files.contract)];
  const isForeign = (path: string): boolean => {
    const file = fileIn(folder, path);
    return !own.includes(file) && !named.has(file) && (sources.has(file) || hasContract(path));
  };
  for (const file of [files.source, files.test]) {
    const text =
      file === files.source ? codeIn({ cell, folder }) : (readText(join(folder, file)) ?? "");
    const resolve = importResolver(join(folder, file));
    const foreign = importsIn(text)
      .flatMap(({ specifier }) => resolve(specifier))
      .find(isForeign);
    const packages = packagesAmong(outsideImportsOf(join(folder, file), text));
    const home = dirname(join(usersRootOf(submission), file));
    const missing = missingAmong(home, packages, around.project.root);
    if (missing.length > 0) return { failure: packageRequest(missing) };
    const unbuilt = unbuiltAmong(home, packages).map(
      (name) => `${name} (its build has not been run)`,
    );
    if (unbuilt.length > 0) return { failure: packageRequest(unbuilt) };
    if (foreign === undefined) continue;
    const summary = `${file} imports ${fileIn(folder, foreign)}, which belongs to another cell.`;
    return { failure: { summary } };
  }
  return {};
}

interface Sources {
  readonly sources: ReadonlySet<string>;
  /** A file that `impl` names is the project's code too, which any of its code may import. */
  readonly named: ReadonlySet<string>;
}

const knownSources = new WeakMap<object, Sources>();

function sourcesOf(cells: ReadonlyMap<string, ProjectCell>): Sources {
  const filesOf = (some: ProjectCell[]): Set<string> => new Set(some.map((it) => it.files.source));
  const known = knownSources.get(cells) ?? {
    sources: filesOf([...cells.values()]),
    named: filesOf([...cells.values()].filter(({ impl }) => impl)),
  };
  knownSources.set(cells, known);
  return known;
}

export const PACKAGE_CHECK = "package";

/** No worker can mend this, so it ends the work on the cell, and is no attempt. */
export function packageRequest(names: readonly string[]): Failure {
  const summary = `It asks for a package that the project lacks: ${names.join(", ")}.`;
  return { check: PACKAGE_CHECK, summary };
}

/** True for a generated contract, and for the source beside one, also where no manifest names its cell. */
function hasContract(path: string): boolean {
  return digestIn(readText(path.replace(/(\.contract)?\.ts$/, ".contract.ts"))) !== undefined;
}

export function packageAdvice({ summary }: Failure): string {
  return `${summary}\nInstall it and launch again, or say in the cell's doc that it must do without.`;
}
