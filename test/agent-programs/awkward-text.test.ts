import assert from "node:assert/strict";
import { takeAllTheWay } from "../support/awkward-journey.js";
import { AWKWARD, SPELLINGS, WORKFLOW_ID } from "../support/awkward.js";
import { typeErrorsIn } from "../support/type-errors.js";

describe("a project with every awkward text in every place", function () {
  this.timeout(300_000);
  for (const spelling of Object.keys(SPELLINGS)) {
    it(`is built, landed, run, halted and resumed, and compiles, in ${spelling}`, async () => {
      const where = await takeAllTheWay(spelling, AWKWARD);
      assert.equal((await where.cli(["bundle"])).status, 0);
      assert.equal(typeErrorsIn(where), "");
      const { file, template } = (await where.json(["plan", `:${WORKFLOW_ID}`])).data.integration;
      where.commit({ [file]: template });
      const { status, stdout } = await where.cli(["work", "--agent-command=false"]);
      assert.equal(status, 0, stdout);
    });
  }
});
