import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { shareOf } from "../../../src/lib/money.js";

describe("money/share", () => {
  it("rounds down", () => assert.equal(shareOf(999, 10, 100), 99));
  it("is 0 of a whole of 0", () => assert.equal(shareOf(999, 1, 0), 0));
});
