import assert from "node:assert/strict";
import { parse } from "yaml";
import { JOB_LAYOUTS, projectWith } from "../support/ci-jobs.js";
import { outcomeOf } from "../support/in-process.js";

describe("init --ci", () => {
  for (const layout of JOB_LAYOUTS) {
    it(`writes the job for ${layout.name}, and never over one`, async () => {
      const { where, inside } = projectWith(layout);
      const offers = async () => {
        const { next } = await outcomeOf(inside, "init", { empty: true });
        return next.some(({ command }) => command === "mycelium init --ci");
      };
      assert.equal(await offers(), true);
      await outcomeOf(inside, "init", { empty: true, ci: true });
      const runs = parse(where.read(layout.job)).jobs.verify.steps.flatMap((step) =>
        step.run ? `${step["working-directory"] ?? "."}: ${step.run.split(" --format")[0]}` : [],
      );
      assert.deepEqual(runs, layout.runs);
      assert.equal(await offers(), false);

      where.write({ [layout.job]: "# mine\n" });
      await outcomeOf(inside, "init", { empty: true, ci: true });
      assert.equal(where.read(layout.job), "# mine\n");
    });
  }
});
