import assert from "node:assert/strict";
import { describe, it } from "node:test";
import checkDate from "../../../src/cells/return/check-date.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const check = (placedAt: string) =>
  checkDate({ clock: fakes.clock() }, { purchase: { "placed-at": placedAt } }, context);

describe("return/check-date", () => {
  it("takes goods back at the very end of the 30 days", async () => {
    assert.deepEqual(await check("2029-12-16T09:00:00Z"), { "mycelium/transition": "in-time" });
  });

  it("refuses them a moment later", async () => {
    assert.deepEqual(await check("2029-12-16T08:59:59Z"), {
      "mycelium/transition": "late",
      reason: "too-late",
    });
  });
});
