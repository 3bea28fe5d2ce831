import { join } from "node:path";
import { nameOf, nodesIn, parseTypeScript } from "../../project/source/syntax-tree.js";
import { listed } from "../../syntax/words.js";
import { readText, replaceText } from "../../system/text-file.js";
import { hasCode, hasTests, type Check, type CheckResult, type Submission } from "../check.js";
import { runShellCommand } from "../runners/shell-command.js";
import { runTestFile, type TestRun } from "../runners/test-run.js";
import { codeDigestOf } from "../verification.js";

/** The worker's own tests pass, and none is skipped, marked todo or hidden. */
export const tests: Check = {
  name: "tests",
  advice: "Run the test command before you stop.",
  appliesTo: (submission) =>
    hasCode(submission) && submission.stage !== "second" && hasTests(submission),
  run: checkTests,
};

export async function checkTests(submission: Submission): Promise<CheckResult> {
  const { cell, around } = submission;
  const seconds = around.project.settings.testSeconds;
  if (cell.language) return runShellCommand(submission, cell.language.verify, seconds);
  const run = await runTestsOf(submission);
  if (run.fault === undefined) return { failure: skippedIn(run) ?? hiddenIn(submission) };
  return { failure: { summary: `Its tests ${run.fault}.`, detail: run.output } };
}

/** A test that does not run may be the one that shows a fault. */
export function skippedIn({ cases }: TestRun): CheckResult["failure"] {
  const names = cases.flatMap(({ name, result }) =>
    result === "skipped" ? JSON.stringify(name) : [],
  );
  if (names.length === 0) return undefined;
  const summary = `Its tests skip ${listed(names, 3)}: make each pass, or take it out if it is wrong.`;
  return { check: "skipped", summary };
}

const HIDING = /^(it|test|describe|suite)\.(only|fails|failing)$/;

/** A runner may not report the tests that `only` leaves out, and reports one that `fails` as passed. */
function hiddenIn({ cell, folder }: Submission): CheckResult["failure"] {
  const program = parseTypeScript(readText(join(folder, cell.files.test)) ?? "");
  const mark = (program ? nodesIn(program) : [])
    .flatMap((node) =>
      node.type === "MemberExpression" ? `${nameOf(node.object)}.${nameOf(node.property)}` : [],
    )
    .find((name) => HIDING.test(name));
  if (mark === undefined) return undefined;
  const summary = `Its tests use ${mark}, which can hide a failure: make every test run and pass.`;
  return { check: "skipped", summary };
}

/** Runs the cell's test file as it now is in the folder. Within a test-first cycle, only once. */
export async function runTestsOf(submission: Submission): Promise<TestRun> {
  const { cell, folder, attempt } = submission;
  const known = attempt?.turn?.testRuns;
  const digest = codeDigestOf(cell, (file) => readText(join(folder, file)));
  const run = known?.get(digest) ?? (await runTestFile(submission, cell.files.test));
  if (!run.timedOut) known?.set(digest, run);
  return run;
}

/** Does some work with one file of a clean checkout swapped for this text. */
export async function withFileSwapped<T>(
  { folder }: Submission,
  file: string,
  text: string,
  work: () => Promise<T>,
): Promise<T> {
  const path = join(folder, file);
  const delivered = readText(path) ?? "";
  replaceText(path, text);
  return work().finally(() => replaceText(path, delivered));
}
