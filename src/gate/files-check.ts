import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Failure } from "../journal/events.js";
import type { ProjectCell } from "../project/cells.js";
import { fileIn } from "../project/project.js";
import { missingPackages } from "../project/source/dependencies.js";
import { importResolver, importsIn } from "../project/source/imports.js";
import { isUnwritten } from "../scaffold/marks.js";
import { readText } from "../system/text-file.js";
import type { CheckResult } from "./check.js";
import type { Checkout } from "./test-run.js";

/** Both files are there, the stub is gone, and neither imports another cell or a missing package. */
export function checkFiles(cell: ProjectCell, checkout: Checkout): CheckResult {
  const [{ files }, { folder }] = [cell, checkout];
  const [source, test] = [readText(join(folder, files.source)), readText(join(folder, files.test))];
  if (isUnwritten(cell, source)) {
    return { failure: { check: "files", summary: `${files.source} is not written yet.` } };
  }
  if (test === undefined) {
    return { failure: { check: "files", summary: `It has no tests: ${files.test} is missing.` } };
  }
  return cell.language ? {} : checkImports(cell, checkout);
}

export function checkImports({ files }: ProjectCell, { around, folder }: Checkout): CheckResult {
  const own = [files.source, files.contract];
  for (const file of [files.source, files.test]) {
    const text = readText(join(folder, file)) ?? "";
    const resolve = importResolver(join(folder, file));
    const foreign = importsIn(text)
      .flatMap(({ specifier }) => resolve(specifier))
      .find((path) => belongsToCell(path) && !own.includes(fileIn(folder, path)));
    const missing = missingPackages(around.project.root, join(folder, file), text);
    if (missing.length > 0) return { failure: packageRequest(missing) };
    if (foreign === undefined) continue;
    const summary = `${file} imports ${fileIn(folder, foreign)}, which belongs to another cell.`;
    return { failure: { check: "imports", summary } };
  }
  return {};
}

export const PACKAGE_CHECK = "package";

/** No worker can mend this, so it ends the work on the cell, and is no attempt. */
export function packageRequest(names: readonly string[]): Failure {
  const summary = `It asks for a package that the project lacks: ${names.join(", ")}.`;
  return { check: PACKAGE_CHECK, summary };
}

/** A cell's source has its contract beside it. */
function belongsToCell(path: string): boolean {
  return existsSync(path.replace(/(\.contract)?\.ts$/, ".contract.ts"));
}
