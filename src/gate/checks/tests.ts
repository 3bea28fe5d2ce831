import { join } from "node:path";
import { readText, replaceText } from "../../system/text-file.js";
import { hasCode, type Check, type Submission } from "../check.js";
import { runShellCommand } from "../runners/shell-command.js";
import { runTestFile, type TestRun } from "../runners/test-run.js";
import { codeDigestOf } from "../verification.js";

/** The worker's own tests pass. */
export const tests: Check = {
  name: "tests",
  advice: "Run the test command before you stop.",
  appliesTo: hasCode,
  async run(submission) {
    const { cell, around } = submission;
    const seconds = around.project.settings.testSeconds;
    if (cell.language) return runShellCommand(submission, cell.language.verify, seconds);
    const { fault, output } = await runTestsOf(submission);
    if (fault === undefined) return {};
    return { failure: { summary: `Its tests ${fault}.`, detail: output } };
  },
};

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
