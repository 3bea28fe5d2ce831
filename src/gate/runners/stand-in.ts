import { join } from "node:path";
import { DEFAULT_EXPORT } from "../../manifest/read-impl.js";
import { exportNameOf, importClauseOf } from "../../project/cell-code.js";
import { importResolver, importsIn } from "../../project/source/imports.js";
import { topLevelOf } from "../../project/source/top-level.js";
import { importPath } from "../../project/surroundings.js";
import { compiledModulesOf, type CompiledModule } from "../../system/loader/compiled-modules.js";
import { readText } from "../../system/text-file.js";
import type { CellInCheckout } from "../checkout.js";
import { temporaryNameFor, withFiles } from "./temporary-files.js";
import { runTestFile, type TestRun } from "./test-run.js";

/** `code` declares the function `replacement`, and has the cell itself as `real`. */
export interface StandIn {
  readonly code: string;
  /** The text of an instrumented copy, whose `instantiate` the code then has too. */
  readonly instrumented?: string;
}

/** Runs a copy of the cell's tests that imports a stand-in. The cell's own files are never touched. */
export function runTestsWithStandIn(checkout: CellInCheckout, standIn: StandIn): Promise<TestRun> {
  return withTestsOfStandIn(checkout, standIn, (file, ours) =>
    runTestFile(checkout, file, { ours }),
  );
}

/** The same copy as compiled modules, where it can be had so. */
export function compileTestsWithStandIn(
  checkout: CellInCheckout,
  standIn: StandIn,
): Promise<CompiledModule[] | undefined> {
  const { folder } = checkout;
  return withTestsOfStandIn(checkout, standIn, (file, ours) =>
    compiledModulesOf(join(folder, file), { folder, trusted: ours.map((it) => join(folder, it)) }),
  );
}

function withTestsOfStandIn<T>(
  checkout: CellInCheckout,
  { code, instrumented }: StandIn,
  work: (file: string, ours: string[]) => Promise<T> | T,
): Promise<T> {
  const { cell, around, folder } = checkout;
  const { source, test } = cell.files;
  const [standIn, copy] = [temporaryNameFor(source), temporaryNameFor(test)];
  const resolve = importResolver(join(folder, test));
  const original = readText(join(folder, test)) ?? "";
  const redirected = importsIn(original)
    .filter(({ specifier }) => resolve(specifier).includes(join(folder, source)))
    .reduceRight(
      (text, { start, end }) =>
        text.slice(0, start) + importPath(around, copy, standIn) + text.slice(end),
      original,
    );
  const real = importPath(around, standIn, source);
  const name = exportNameOf(cell);
  const hasOtherDefault =
    name !== DEFAULT_EXPORT &&
    topLevelOf(readText(join(folder, source)) ?? "")?.exports.has(DEFAULT_EXPORT);
  const traced = temporaryNameFor(source);
  const files = {
    ...(instrumented !== undefined && { [traced]: instrumented }),
    [standIn]: `// @ts-nocheck
import ${importClauseOf(cell, "real")} from ${real};
import { createRequire } from "node:module";
${instrumented === undefined ? "" : `import { instantiate } from ${importPath(around, standIn, traced)};`}
export * from ${real};
${code}
const typed = replacement as typeof real;
export { typed as ${name} };
${hasOtherDefault ? `export { default } from ${real};` : ""}
`,
    [copy]: redirected,
  };
  return withFiles(folder, files, () => work(copy, [standIn]));
}
