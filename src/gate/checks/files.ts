import { join } from "node:path";
import { placeOfCell } from "../../project/cell-code.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { readText } from "../../system/text-file.js";
import { hasCode, hasTests, type Check } from "../check.js";

/** Both files are there, and the stub is gone. */
export const files: Check = {
  name: "files",
  appliesTo: hasCode,
  run(submission) {
    const { cell, folder, stage, attempt } = submission;
    const { source, test } = cell.files;
    if (isUnwritten(cell, readText(join(folder, source)))) {
      return { failure: { summary: `${placeOfCell(cell)} is not written yet.` } };
    }
    if (stage === "second" || readText(join(folder, test)) !== undefined) return {};
    // A worker owes tests, unless they would reach what only the gate can fake.
    if (!hasTests(submission) && (!attempt || cell.impl?.fakes.length)) return {};
    return { failure: { summary: `It has no tests: ${test} is missing.` } };
  },
};
