import { readCommitted } from "../../git/committed-files.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { stubOf } from "../../scaffold/templates.js";
import type { Check } from "../check.js";
import { checkTests, withFileSwapped } from "./tests.js";

/**
 * A change needs a test that the old code fails. So does a first version in another language,
 * whose code the gate cannot vary: there the old code is the stub.
 */
export const failsOnOldCode: Check = {
  name: "change",
  isAboutDelivery: true,
  appliesTo: ({ cell, attempt }) =>
    attempt?.base !== undefined && (attempt.isChange === true || cell.language !== undefined),
  async run(submission) {
    const { cell, around, attempt } = submission;
    if (attempt?.base === undefined) return { skipped: true };
    const { source } = cell.files;
    const old = (await readCommitted(attempt.repository, attempt.base, [source]))(source);
    if (!attempt.isChange && !isUnwritten(cell, old)) return { skipped: true };
    const { failure } = await withFileSwapped(submission, source, old ?? stubOf(cell, around), () =>
      checkTests(submission),
    );
    if (failure) return {};
    return attempt.isChange
      ? {
          failure: {
            summary: "Its tests pass on the old code too: add one that shows the change.",
          },
        }
      : {
          failure: {
            check: "teeth",
            summary: "Its tests pass on the stub too: assert what the cell should give.",
          },
        };
  },
};
