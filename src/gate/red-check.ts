import type { Failure } from "../journal/events.js";
import type { ProjectCell } from "../project/cells.js";
import { stubMessage } from "../scaffold/marks.js";
import type { CheckResult } from "./check.js";
import type { TestCase } from "./test-cases.js";
import { runTestFile, tidied, type Checkout, type TestRun } from "./test-run.js";

/** An assertion can wrap these, as `assert.doesNotReject` does, and they are still no RED. */
const BROKEN_TEST =
  /Cannot find (module|package)|ERR_MODULE_NOT_FOUND|Failed to (load url|resolve import)/;

export function failingIn({ cases }: TestRun): TestCase[] {
  return cases.filter(({ result }) => result === "failed");
}

/** Why a run says nothing of the cell: the tests did not load, or one failed by a fault of its own. */
export function wrongReasonIn(
  cell: ProjectCell,
  run: TestRun,
  folder: string,
): Failure | undefined {
  const refusal = (summary: string, detail: string): Failure => ({ check: "red", summary, detail });
  const failing = failingIn(run);
  if (run.timedOut) return refusal(`Its tests ${run.fault}.`, run.output);
  if (run.fault !== undefined && failing.length === 0) {
    return run.cases.length === 0 && !run.exitedWell
      ? refusal("Its tests do not load: a syntax or import error is no RED.", run.output)
      : refusal(`Its tests ${run.fault}.`, run.output);
  }
  const wrong = failing.find((test) => !isRightReason(cell, test));
  return (
    wrong &&
    refusal(
      `The test ${JSON.stringify(wrong.name)} fails for the wrong reason: on an error of its own, not on an assertion or in the cell.`,
      tidied(`${wrong.error}\n`, folder),
    )
  );
}

/** A cell that lacks a behaviour gives the wrong answer, or throws, as its stub does. */
function isRightReason({ id, files }: ProjectCell, { error = "", isAssertion }: TestCase): boolean {
  if (BROKEN_TEST.test(error)) return false;
  const inCell = [stubMessage(id), `${files.source}:`, `${encodeURI(files.source)}:`];
  return isAssertion === true || inCell.some((sign) => error.replaceAll("\\", "/").includes(sign));
}

/** What a tester can learn by itself. The gate also holds the tests against those before its turn. */
export async function checkRed(cell: ProjectCell, checkout: Checkout): Promise<CheckResult> {
  const run = await runTestFile(checkout, cell.files.test);
  const failure = wrongReasonIn(cell, run, checkout.folder);
  if (failure) return { failure };
  const names = failingIn(run).map(({ name }) => JSON.stringify(name));
  const news =
    names.length > 0
      ? `RED, for the right reason: ${names.join(", ")}.`
      : "No test fails. That will do only where the cell has the behaviour already.";
  return { warnings: [news] };
}
