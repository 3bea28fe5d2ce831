import type { Failure } from "../../project/journal/events.js";
import { withoutKeys } from "../../project/processes/keys.js";
import { provides } from "../../project/source/resource-declarations.js";
import type { ProjectCell } from "../cells.js";
import type { Check, CheckResult } from "./check.js";
import { checkContract } from "./contract-check.js";
import { checkFiles } from "./files-check.js";
import { checkOutcomes } from "./outcomes-check.js";
import type { Bench } from "./test-run.js";
import { checkTeeth, checkTests } from "./tests-check.js";
import { checkTypes } from "./types-check.js";
import type { Verdict } from "./verdict.js";

const CHECKS: readonly Check[] = [
  checkFiles,
  checkFakes,
  checkTypes,
  checkContract,
  checkTests,
  checkTeeth,
  checkOutcomes,
];

/** Tries a cell's code as it stands in the bench's folder. The first check that fails ends it. */
export async function verifyCell(cell: ProjectCell, bench: Bench): Promise<Verdict> {
  const warnings: string[] = [];
  for (const check of cell.language ? [checkFiles, checkTests] : CHECKS) {
    const result = await check(cell, bench);
    warnings.push(...(result.warnings ?? []).map((warning) => withoutKeys(warning, bench.env)));
    if (result.failure) return { failure: failureWithoutKeys(result.failure, bench.env), warnings };
  }
  return { warnings };
}

function checkFakes({ requires }: ProjectCell, { around }: Bench): CheckResult {
  const file = around.project.settings.paths.fakes;
  return {
    warnings: requires
      .filter((name) => !provides(around.fakes, name))
      .map(
        (name) =>
          `${file} has no fake for ${name}, so only the cell's own tests reach what uses it.`,
      ),
  };
}

/** A cell gets no key from us, but its worker had one, and may have written it down. */
export function failureWithoutKeys(failure: Failure, env: NodeJS.ProcessEnv): Failure {
  const safe = (text?: string): string | undefined => text && withoutKeys(text, env);
  return {
    ...failure,
    summary: withoutKeys(failure.summary, env),
    detail: safe(failure.detail),
    output: safe(failure.output),
  };
}
