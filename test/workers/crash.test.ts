import assert from "node:assert/strict";
import { crashAndRecover, momentsFrom } from "../support/crashes.js";

/** Its kills fall before, at and after the gate. `npm run test:crash` makes fifty. */
const SEED = 11;

describe("a launcher that is killed outright", () => {
  it("loses nothing, merges nothing twice and leaves nothing behind, after three kills", async () => {
    assert.equal(await crashAndRecover(momentsFrom(SEED, 3)), 3);
  }).timeout(180_000);
});
