import { join } from "node:path";
import { isUnwritten } from "../../scaffold/marks.js";
import { readText } from "../../system/text-file.js";
import { hasCode, type Check } from "../check.js";

/** Both files are there, and the stub is gone. */
export const files: Check = {
  name: "files",
  appliesTo: hasCode,
  run({ cell, folder, stage }) {
    const { source, test } = cell.files;
    if (isUnwritten(cell, readText(join(folder, source)))) {
      return { failure: { summary: `${source} is not written yet.` } };
    }
    if (stage === "second" || readText(join(folder, test)) !== undefined) return {};
    return { failure: { summary: `It has no tests: ${test} is missing.` } };
  },
};
