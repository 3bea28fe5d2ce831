import { ROLE_AT } from "../journal/cycle.js";
import type { CheckRecord, Failure } from "../journal/events.js";
import type { Role } from "../journal/roles.js";
import type { ProjectCell } from "../project/cells.js";
import { provides } from "../project/source/resource-declarations.js";
import { withoutKeys } from "../system/keys.js";
import type { Check, CheckResult } from "./check.js";
import { checkContract } from "./contract-check.js";
import { checkFiles, checkImports } from "./files-check.js";
import { checkOutcomes } from "./outcomes-check.js";
import { readPlan } from "./plan-file.js";
import { checkRed } from "./red-check.js";
import type { Checkout } from "./test-run.js";
import { checkTeeth, checkTests } from "./tests-check.js";
import { checkTypes } from "./types-check.js";
import type { Verdict } from "./verdict.js";

export type NamedChecks = readonly (readonly [name: string, check: Check])[];

const CHECKS: NamedChecks = [
  ["files", checkFiles],
  ["fakes", checkFakes],
  ["types", checkTypes],
  ["contract", checkContract],
  ["tests", checkTests],
  ["teeth", checkTeeth],
  ["outcomes", checkOutcomes],
];

export interface CheckedVerdict extends Verdict {
  /** In order, with those that were not reached. */
  readonly checks: CheckRecord[];
}

/** Of a cell in another language, only the files and the tests can be tried. */
export function checksFor(cell: ProjectCell): NamedChecks {
  return cell.language ? CHECKS.filter(([name]) => name === "files" || name === "tests") : CHECKS;
}

const CODE_CHECKS = CHECKS.filter(([name]) => ["files", "types", "tests"].includes(name));

/** In mid-cycle a cell is not whole, so each role is held only to its own part. */
export const ROLE_CHECKS: Record<Role, NamedChecks> = {
  architect: [["plan", (cell, { folder }) => readPlan(cell, folder)]],
  tester: [
    ["red", checkRed],
    ["imports", checkImports],
  ],
  coder: CODE_CHECKS,
  refactorer: CODE_CHECKS,
};

/** What a worker at this step of the cycle must pass. Any other, or one that mends, is held to all. */
export function checksAt(cell: ProjectCell, step: string | undefined): NamedChecks {
  const [, role] = Object.entries(ROLE_AT).find(([name]) => name === step) ?? [];
  return role && !step?.startsWith("mend") ? ROLE_CHECKS[role] : checksFor(cell);
}

/** Tries a cell's code as it stands in the bench's folder. The first check that fails ends it. */
export async function verifyCell(
  cell: ProjectCell,
  checkout: Checkout,
  wanted: NamedChecks = checksFor(cell),
): Promise<CheckedVerdict> {
  const warnings: string[] = [];
  const checks = skipping(wanted);
  for (const [index, [name, check]] of wanted.entries()) {
    const { failure, skipped, warnings: more = [] } = await check(cell, checkout);
    warnings.push(...more.map((warning) => withoutKeys(warning, checkout.env)));
    if (!skipped) checks[index] = { name, result: failure ? "failed" : "passed" };
    if (failure) return { failure: failureWithoutKeys(failure, checkout.env), warnings, checks };
  }
  return { warnings, checks };
}

export function skipping(checks: NamedChecks): CheckRecord[] {
  return checks.map(([name]) => ({ name, result: "skipped" }));
}

function checkFakes({ requires }: ProjectCell, { around }: Checkout): CheckResult {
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
