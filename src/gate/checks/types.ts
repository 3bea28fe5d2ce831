import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { importClauseOf, partsOfExport, placeOfCell } from "../../project/cell-code.js";
import { usersOf, type ProjectCell } from "../../project/cells.js";
import { installCommand } from "../../project/package-manager.js";
import type { Project } from "../../project/project.js";
import { partsNeededBy, topLevelOf } from "../../project/source/top-level.js";
import { importPath } from "../../project/surroundings.js";
import { declaredPackages, foldersUpFrom } from "../../project/toolchain.js";
import { contractFileOf } from "../../scaffold/templates.js";
import { isTypeScript } from "../../system/loader/resolve.js";
import { readText } from "../../system/text-file.js";
import { hasCode, type Check, type CheckResult, type Submission } from "../check.js";
import type { Checkout } from "../checkout.js";
import { temporaryNameFor } from "../runners/temporary-files.js";
import {
  compilerOf,
  COMPILERS,
  faultlessAmong,
  typeErrorsIn,
  type TypeQuestion,
} from "../types/type-errors.js";
import { endWarmUp } from "../types/warm-checker.js";

/** Where the project has TypeScript: the cell has no type error, and is a `Handler`. */
export const types: Check = {
  name: "types",
  advice: "Start from the types in the contract file.",
  appliesTo: (submission) => hasCode(submission) && isTyped(submission.cell),
  run: checkTypes,
};

function isTyped({ language, files }: ProjectCell): boolean {
  return !language && isTypeScript(files.source);
}

async function checkTypes(checkout: Submission): Promise<CheckResult> {
  const { cell, around, folder } = checkout;
  const { source } = cell.files;
  const compiler = compilerOf(around.project);
  if (compiler === undefined) return { skipped: true };
  if (/^\s*\/\/\/?\s*@ts-nocheck/im.test(readText(join(folder, source)) ?? "")) {
    return { failure: { summary: "It turns type checking off with @ts-nocheck." } };
  }
  if ((await checkout.wellTyped)?.has(cell)) return {};
  const { fit, ...question } = questionOn(cell, checkout);
  const errors = await typeErrorsIn(checkout, compiler, question);
  const own = withoutOthersErrors(errors, checkout);
  if (own === "") return {};
  const detail = own
    .split("\n")
    .map((line) =>
      line.startsWith(fit)
        ? `${placeOfCell(cell)}, as a Handler:${line.slice(fit.length).replace(/^\(.*?\):/, "")}`
        : line,
    )
    .join("\n")
    .replace(/\.mycelium-[0-9a-f]{8}/g, "");
  return { failure: { summary: "It does not type-check against its contract.", detail } };
}

/** Those of these cells that pass this check, as far as one look at them all can tell. */
export async function wellTypedAmong(
  cells: readonly ProjectCell[],
  checkout: Checkout,
): Promise<Set<ProjectCell>> {
  const compiler = compilerOf(checkout.around.project);
  if (compiler === undefined) return new Set();
  const questions = cells.filter(isTyped).map((cell) => ({ ...questionOn(cell, checkout), cell }));
  if (questions.length === 0) endWarmUp();
  const faultless = await faultlessAmong(checkout, compiler, questions);
  return new Set(questions.filter((it) => faultless.has(it)).map(({ cell }) => cell));
}

/** `fit` is a file that takes the cell as a `Handler`. */
function questionOn(
  cell: ProjectCell,
  { around, folder }: Checkout,
): TypeQuestion & { fit: string } {
  const { source, contract } = cell.files;
  // The contract's own file may be out of date, and not every compiler can be told to pass it over.
  const [fit, current] = [temporaryNameFor(source), temporaryNameFor(contract)];
  const types = contractFileOf(cell, around);
  return {
    fit,
    under: join(folder, source),
    judged: [join(folder, source), join(folder, fit)],
    overlay: {
      [join(folder, contract)]: types,
      [join(folder, current)]: types,
      [join(folder, fit)]: `import type { Handler } from ${importPath(around, fit, current)};
import ${importClauseOf(cell, "cell")} from ${importPath(around, fit, source)};
export const handler: Handler = cell;`,
    },
  };
}

/** In a file that holds other code, a cell answers for its own lines and, to a worker, for those that call it. */
function withoutOthersErrors(
  errors: string,
  { cell, around, folder, attempt }: Submission,
): string {
  const {
    impl,
    files: { source },
  } = cell;
  const file = impl && topLevelOf(readText(join(folder, source)) ?? "");
  if (!file) return errors;
  const local = file.exports.get(impl.name) ?? "";
  const own = new Set(partsNeededBy(file, partsOfExport(file, impl.name)));
  // A helper's users are mended after it, by their own workers.
  const users = usersOf(around.project, cell).flatMap((it) =>
    it.impl && it.files.source === source ? partsOfExport(file, it.impl.name) : [],
  );
  const mendedLater = new Set(partsNeededBy(file, users));
  const others = file.parts.filter(
    (part) => !own.has(part) && (mendedLater.has(part) || !(attempt && part.mentions.has(local))),
  );
  const isOthers = (error: string): boolean => {
    const line = Number(/^\((\d+),/.exec(error.split(basename(source))[1] ?? "")?.[1]);
    return others.some(
      ({ node: { loc } }) => loc && loc.start.line <= line && line <= loc.end.line,
    );
  };
  return errors
    .split(/\n(?=\S)/)
    .filter((error) => !isOthers(error))
    .join("\n");
}

/** For each command that runs the gate to say once, and not for every cell. */
export function warningsOnTypes(project: Project, cells: readonly ProjectCell[]): string[] {
  if (compilerOf(project) || !cells.some(isTyped)) return [];
  const { root } = project;
  const missing = declaresCompiler(root) ? [] : ["-D", "typescript"];
  return [
    `types are not checked, since TypeScript is not installed: run "${installCommand(root, ...missing)}".`,
  ];
}

/** True where the project means its types to be checked: it depends on TypeScript, or has a tsconfig. */
export function wantsTypesChecked({ root }: Project, cells: readonly ProjectCell[]): boolean {
  const folders = cells.flatMap(({ files }) => foldersUpFrom(dirname(join(root, files.source))));
  return (
    declaresCompiler(root) || folders.some((folder) => existsSync(join(folder, "tsconfig.json")))
  );
}

function declaresCompiler(root: string): boolean {
  return declaredPackages(root).some((name) => COMPILERS.includes(name));
}
