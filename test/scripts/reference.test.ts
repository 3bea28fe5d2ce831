import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lifeCycleTypes } from "../../scripts/life-cycle-types.js";
import { REFERENCE_FILE, referencePage } from "../../scripts/reference-page.js";
import { REPOSITORY } from "../support/project.js";

describe("the types of the life cycle", () => {
  it("are up to date; `npm run reference` makes them so", () => {
    const types = lifeCycleTypes();
    assert.ok(types.has("workflows/types/build/gate.contract.ts"));
    for (const [file, text] of types)
      assert.equal(readFileSync(join(REPOSITORY, file), "utf8"), text);
  });
});

describe("the reference of the commands", () => {
  it("is up to date; `npm run reference` makes it so", async () => {
    assert.equal(readFileSync(join(REPOSITORY, REFERENCE_FILE), "utf8"), await referencePage());
  });
});
