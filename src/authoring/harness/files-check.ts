import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileIn } from "../../project/project.js";
import { importResolver, importsIn } from "../../project/source/imports.js";
import { readText } from "../../project/text-file.js";
import type { ProjectCell } from "../cells.js";
import { isUnwritten } from "../scaffold/marks.js";
import type { CheckResult } from "./check.js";
import type { Bench } from "./test-run.js";

/** Both files are there, the stub is gone, and neither imports another cell. */
export function checkFiles({ files }: ProjectCell, { folder }: Bench): CheckResult {
  const [source, test] = [readText(join(folder, files.source)), readText(join(folder, files.test))];
  if (isUnwritten(source)) {
    return { failure: { check: "files", summary: `${files.source} is not written yet.` } };
  }
  if (test === undefined) {
    return { failure: { check: "files", summary: `It has no tests: ${files.test} is missing.` } };
  }
  const own = [files.source, files.contract];
  for (const [file, text] of [
    [files.source, source ?? ""],
    [files.test, test],
  ] as const) {
    const resolve = importResolver(join(folder, file));
    const foreign = importsIn(text)
      .flatMap(({ specifier }) => resolve(specifier))
      .find((path) => belongsToCell(path) && !own.includes(fileIn(folder, path)));
    if (foreign === undefined) continue;
    const summary = `${file} imports ${fileIn(folder, foreign)}, which belongs to another cell.`;
    return { failure: { check: "imports", summary } };
  }
  return {};
}

/** A cell's source has its contract beside it. */
function belongsToCell(path: string): boolean {
  return existsSync(path.replace(/(\.contract)?\.ts$/, ".contract.ts"));
}
