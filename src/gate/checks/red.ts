import { join } from "node:path";
import { readCommitted } from "../../git/committed-files.js";
import type { ProjectCell } from "../../project/cells.js";
import { stubMessage } from "../../scaffold/marks.js";
import { stubOf } from "../../scaffold/templates.js";
import { listed } from "../../syntax/words.js";
import { readText } from "../../system/text-file.js";
import type { Attempt, Check, CheckResult, Submission } from "../check.js";
import type { TestCase } from "../runners/test-cases.js";
import { tidied, type TestRun } from "../runners/test-run.js";
import { runTestsOf, skippedIn, withFileSwapped } from "./tests.js";

/** An assertion can wrap these, as `assert.doesNotReject` does, and they are still no RED. */
const BROKEN_TEST =
  /Cannot find (module|package)|ERR_MODULE_NOT_FOUND|Failed to (load url|resolve import)/;

/** A tester's new test fails because the cell lacks the behaviour, and no earlier test is lost. */
export const red: Check = {
  name: "red",
  advice: "Run the test command, and read why the test fails.",
  appliesTo: ({ stage, attempt }) => stage === "failing-test" || attempt?.turn?.role === "tester",
  async run(submission) {
    const { cell, folder, attempt } = submission;
    const run = await runTestsOf(submission);
    const failure = wrongReasonIn(cell, run, folder);
    if (failure) return { failure };
    const summary = attempt && (await faultAgainstEarlier(submission, attempt, run));
    const refusal = summary === undefined ? skippedIn(run) : { summary };
    if (attempt ?? refusal) return { failure: refusal };
    const names = failingIn(run).map(({ name }) => JSON.stringify(name));
    const news =
      names.length > 0
        ? `RED, for the right reason: ${names.join(", ")}.`
        : "No test fails. That will do only where the cell has the behaviour already.";
    return { warnings: [news] };
  },
};

export function failingIn({ cases }: TestRun): TestCase[] {
  return cases.filter(({ result }) => result === "failed");
}

/** Why a run says nothing of the cell: the tests did not load, or one failed by a fault of its own. */
export function wrongReasonIn(
  cell: ProjectCell,
  run: TestRun,
  folder: string,
): CheckResult["failure"] {
  const failing = failingIn(run);
  if (run.timedOut || (run.fault !== undefined && failing.length === 0)) {
    const isUnloadable = !run.timedOut && run.cases.length === 0 && !run.exitedWell;
    const fault = isUnloadable ? "do not load: a syntax or import error is no RED" : run.fault;
    return { summary: `Its tests ${fault}.`, detail: run.output };
  }
  const wrong = failing.find((test) => !isRightReason(cell, test));
  return (
    wrong && {
      summary: `The test ${JSON.stringify(wrong.name)} fails for the wrong reason: on an error of its own, not on an assertion or in the cell.`,
      detail: tidied(`${wrong.error}\n`, folder),
    }
  );
}

/** A cell that lacks a behaviour gives the wrong answer, or throws, as its stub does. */
function isRightReason({ id, files }: ProjectCell, { error = "", isAssertion }: TestCase): boolean {
  if (BROKEN_TEST.test(error)) return false;
  const inCell = [stubMessage(id), `${files.source}:`, `${encodeURI(files.source)}:`];
  return isAssertion === true || inCell.some((sign) => error.replaceAll("\\", "/").includes(sign));
}

/** A tester drops no test and, for a behaviour, adds one that the cell or its stub fails. */
async function faultAgainstEarlier(
  submission: Submission,
  { repository, start, turn }: Attempt,
  run: TestRun,
): Promise<string | undefined> {
  const { cell, around, stage } = submission;
  const { source, test } = cell.files;
  const runWith = (file: string, text: string): Promise<TestRun> =>
    withFileSwapped(submission, file, text, () => runTestsOf(submission));
  const earlier = await runWith(test, (await readCommitted(repository, start, [test]))(test) ?? "");
  const lost = lacking(namesOf(earlier, "passed", "failed"), namesOf(run, "passed", "failed"));
  if (lost.length > 0 && !turn?.mayDropTests) {
    const names = lost.map((name) => JSON.stringify(name));
    return `It removed, renamed or skipped ${listed(names, 3)}.`;
  }
  if (stage !== "failing-test") return undefined;
  if (lacking(namesOf(run, "failed"), namesOf(earlier, "failed")).length > 0) return undefined;
  const added = lacking(namesOf(run, "passed"), namesOf(earlier, "passed", "failed"));
  if (added.length === 0) return "It added no test.";
  const onStub = await runWith(
    source,
    stubOf(cell, around, readText(join(submission.folder, source))),
  );
  if (added.some((name) => namesOf(onStub, "failed").includes(name))) return undefined;
  return "Its new test passes, on the stub too: call the cell, and assert what it gives.";
}

export function namesOf({ cases }: TestRun, ...results: TestCase["result"][]): string[] {
  return cases.filter(({ result }) => results.includes(result)).map(({ name }) => name);
}

/** The names that `others` does not have as often. Two tests may share a name. */
export function lacking(names: readonly string[], others: readonly string[]): string[] {
  const unmatched = [...others];
  return names.filter((name) => {
    const index = unmatched.indexOf(name);
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
}
