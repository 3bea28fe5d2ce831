import { writeFileSync } from "node:fs";
import Mocha from "mocha";

/** Mocha's usual report, with its counts left in a file for scripts/test.ts to add up. */
export default class TallyReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once("end", () => {
      const { passes, failures } = runner.stats;
      const file = process.env.MYCELIUM_TALLY_FILE;
      if (file) writeFileSync(file, JSON.stringify({ passed: passes, failed: failures }));
    });
  }
}
