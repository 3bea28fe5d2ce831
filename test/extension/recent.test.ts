import assert from "node:assert/strict";
import { Recent } from "../../src/extension/recent.js";

describe("recent values", () => {
  it("lose the one that has gone unused for longest", () => {
    const recent = new Recent(2);
    recent.keep("a", 1);
    recent.keep("b", 2);
    recent.get("a");
    recent.keep("c", 3);
    assert.deepEqual(
      ["a", "b", "c"].map((key) => recent.get(key)),
      [1, undefined, 3],
    );
  });
});
