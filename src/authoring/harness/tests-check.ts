import { join } from "node:path";
import { importResolver, importsIn } from "../../project/source/imports.js";
import { readText } from "../../project/text-file.js";
import type { JsonObject } from "../../schema/value.js";
import type { ProjectCell } from "../cells.js";
import { sampleResults } from "../samples.js";
import { literalOf } from "../scaffold/literal.js";
import { importPath } from "../scaffold/templates.js";
import type { CheckResult } from "./check.js";
import { passingNameFor, withFiles } from "./passing-files.js";
import { type Bench, runTestFile } from "./test-run.js";

const MOST_STAND_INS = 3;

export async function checkTests(cell: ProjectCell, bench: Bench): Promise<CheckResult> {
  const { fault, output } = await runTestFile(bench, cell.files.test);
  if (fault === undefined) return {};
  return { failure: { check: "tests", summary: `Its tests ${fault}.`, detail: output } };
}

/** The tests must notice when the cell is swapped for one that always gives the same answer. */
export async function checkTeeth(cell: ProjectCell, bench: Bench): Promise<CheckResult> {
  const answers = constantAnswers(cell);
  if (answers.length < 2) return {};
  for (const answer of answers) {
    if (await failsWith(answer, cell, bench)) return {};
  }
  return {
    failure: {
      check: "teeth",
      summary: "Its tests pass whatever the cell answers: assert the values that it should give.",
      detail: `They passed with the cell swapped for one that always returns:\n${answers.map(literalOf).join("\nand for one that always returns:\n")}`,
    },
  };
}

/** Different valid results, from as many outcomes as there are. */
function constantAnswers({ contracts: [contract] }: ProjectCell): JsonObject[] {
  const byOutcome = contract.routing.outcomes.map((outcome) => sampleResults(contract, outcome));
  const inTurns = Array.from({ length: MOST_STAND_INS }, (_, round) =>
    byOutcome.flatMap((results) => results.slice(round, round + 1)),
  ).flat();
  const distinct = new Map(inTurns.map((result) => [JSON.stringify(result), result]));
  return [...distinct.values()].slice(0, MOST_STAND_INS);
}

/** Runs a copy of the tests that imports a stand-in. The cell's own files are never touched. */
async function failsWith(answer: JsonObject, cell: ProjectCell, bench: Bench): Promise<boolean> {
  const { around, folder } = bench;
  const { source, test } = cell.files;
  const [standIn, copy] = [passingNameFor(source), passingNameFor(test)];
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
  const files = {
    [standIn]: `// @ts-nocheck
export * from ${real};
const standIn: typeof import(${real}).default = async () => (${literalOf(answer)});
export default standIn;
`,
    [copy]: redirected,
  };
  const run = await withFiles(folder, files, () => runTestFile(bench, copy));
  return run.fault !== undefined;
}
