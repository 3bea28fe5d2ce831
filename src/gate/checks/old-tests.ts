import { join } from "node:path";
import { readCommitted } from "../../git/committed-files.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { counted } from "../../syntax/words.js";
import { readText } from "../../system/text-file.js";
import type { Check, Submission } from "../check.js";
import { runShellCommand } from "../runners/shell-command.js";
import { lacking, namesOf } from "./red.js";
import { runTestsOf, withFileSwapped } from "./tests.js";

/** A change may undo what the old tests held the cell to, but only with the user's consent. */
export const oldTests: Check = {
  name: "old-tests",
  isAboutDelivery: true,
  appliesTo: ({ attempt }) => attempt?.base !== undefined && attempt.isChange === true,
  async run(submission) {
    const { cell, folder, attempt } = submission;
    if (attempt?.base === undefined) return { skipped: true };
    const { source, test } = cell.files;
    const before = await readCommitted(attempt.repository, attempt.base, [source, test]);
    const [old, now = ""] = [before(test), readText(join(folder, test))];
    if (old === undefined || isUnwritten(cell, before(source))) return { skipped: true };
    const warnings = await (cell.language
      ? lossesByCommand(submission, cell.language.verify, old, now)
      : lossesByName(submission, old));
    return { warnings, needsConsent: warnings.length > 0 };
  },
};

async function lossesByName(submission: Submission, oldText: string): Promise<string[]> {
  const { test } = submission.cell.files;
  const present = await runTestsOf(submission);
  const old = await withFileSwapped(submission, test, oldText, () => runTestsOf(submission));
  const failing = namesOf(old, "failed");
  const gone = lacking(namesOf(old, "passed"), namesOf(present, "passed"));
  const isUnexplained = old.fault !== undefined && failing.length === 0;
  return [
    ...failing.map((name) => `The old test ${JSON.stringify(name)} fails on the new code.`),
    ...gone.map((name) => `The old test ${JSON.stringify(name)} is gone.`),
    ...(isUnexplained ? [`On the new code, the old tests ${old.fault}.`] : []),
  ];
}

/** A verify command names no test, so the lines of the test file stand in for them. */
async function lossesByCommand(
  submission: Submission,
  verify: string,
  oldText: string,
  newText: string,
): Promise<string[]> {
  const { cell, around } = submission;
  const { failure } = await withFileSwapped(submission, cell.files.test, oldText, () =>
    runShellCommand(submission, verify, around.project.settings.testSeconds),
  );
  if (failure) return [`The old tests fail on the new code.\n${failure.detail ?? ""}`.trim()];
  const linesOf = (text: string): string[] => text.match(/\S(.*\S)?/g) ?? [];
  const gone = lacking(linesOf(oldText), linesOf(newText));
  if (gone.length === 0) return [];
  return [`The old tests have lost ${counted(gone.length, "line")}:\n${gone.join("\n")}`];
}
