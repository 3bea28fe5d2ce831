import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REFERENCE_FILE, referencePage } from "../../scripts/reference-page.js";
import { REPOSITORY } from "../support/project.js";

describe("the reference of the commands", () => {
  it("is up to date; `npm run reference` makes it so", async () => {
    assert.equal(readFileSync(join(REPOSITORY, REFERENCE_FILE), "utf8"), await referencePage());
  });
});
