import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { euros } from "../../../src/lib/money.js";

describe("money/euros", () => {
  it("has two decimals", () => assert.equal(euros(1250), "€12.50"));
});
