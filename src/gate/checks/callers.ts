import { join } from "node:path";
import { readCommitted } from "../../git/committed-files.js";
import { askGit } from "../../git/git.js";
import { isAsync } from "../../project/cell-code.js";
import { withImports } from "../../project/source/dependencies.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { hasCode, type Attempt, type Check, type Submission } from "../check.js";
import { codeIn } from "../checkout.js";
import { runTestFile } from "../runners/test-run.js";
import { testsRestingOn } from "./helpers.js";
import { lacking, namesOf } from "./red.js";
import { withFileSwapped } from "./tests.js";

const TEST_FILES = ["*.test.*", "*.spec.*", "*__tests__/*"];

/** The project's own tests of a file that `impl` names pass as well as they did before the worker. */
export const callers: Check = {
  name: "callers",
  isAboutDelivery: true,
  advice: "Other code uses this function, so keep to what its tests expect of it.",
  appliesTo: (submission) =>
    hasCode(submission) && submission.cell.impl !== undefined && submission.attempt !== undefined,
  async run(submission) {
    const { cell, attempt } = submission;
    if (!attempt) return { skipped: true };
    const { source } = cell.files;
    const before = await readCommitted(attempt.repository, attempt.base ?? attempt.start, [source]);
    const old = before(source);
    const wasSync = !isUnwritten(cell, old) && isAsync(cell, old) === false;
    if (cell.impl?.call && !cell.isHelper && wasSync && isAsync(cell, codeIn(submission))) {
      return {
        failure: {
          summary: "It has made the function async, and other code may call it without waiting.",
        },
      };
    }
    const files = old === undefined ? [] : await testsOfSource(submission, attempt);
    for (const file of files) {
      const now = await runTestFile(submission, file);
      if (now.fault === undefined) continue;
      const then = await withFileSwapped(submission, source, old ?? "", () =>
        runTestFile(submission, file),
      );
      const [lost] = lacking(namesOf(then, "passed"), namesOf(now, "passed"));
      if (lost === undefined && then.fault !== undefined) continue;
      const which = lost === undefined ? file : `${JSON.stringify(lost)} in ${file}`;
      const summary = `It breaks a test that is not the cell's, and that passed before: ${which}.`;
      return { failure: { summary, detail: now.output } };
    }
    return { skipped: files.length === 0 };
  },
};

/** The test files, other than the cell's own, that import its file. */
async function testsOfSource(
  { cell, around, folder }: Submission,
  { commit }: Attempt,
): Promise<string[]> {
  const { files } = cell;
  const due = testsRestingOn(around.project, [cell]);
  // An index file is imported by its folder's name.
  const name = files.source.replace(/(\/index)?\.\w+$/, "").replace(/.*\//, "");
  const search = ["grep", "-l", "-z", "-F", "-e", name, commit, "--", ...TEST_FILES];
  const { stdout } = await askGit(around.project.root, search);
  const named = stdout.toString().split("\0").filter(Boolean);
  return named
    .map((it) => it.slice(commit.length + 1))
    .filter((file) => file !== files.test && !due.includes(file))
    .filter((file) => withImports([join(folder, file)]).includes(join(folder, files.source)));
}
