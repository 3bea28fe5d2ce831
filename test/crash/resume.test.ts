import fc from "fast-check";
import { killAndResume } from "../support/killed-resumes.js";

const SEED = Number(process.env.CRASH_SEED ?? 1);
const KILLS = 50;
/** A whole resume passes about 75 moments, and one that carries on passes fewer. */
const kill = (most) =>
  fc.tuple(fc.integer({ min: 1, max: most }), fc.constantFrom("SIGKILL", "late", "SIGTERM"));
const killsOfOneRun = fc.noBias(fc.tuple(kill(75), kill(45), kill(45)));

describe(`a resume that is killed, ${KILLS} times (CRASH_SEED=${SEED})`, () => {
  for (const [index, store] of ["file", "plain"].entries()) {
    it(`runs no finished step twice, and names those cut off, with a ${store} store`, async () => {
      // A run may end before its last kills, which then fall on a new one.
      for (let left = KILLS, run = 0; left > 0; run++) {
        const seed = SEED * 10_000 + index * 1000 + run;
        const [kills] = fc.sample(killsOfOneRun, { seed, numRuns: 1 });
        left -= await killAndResume(store, kills.slice(0, left));
      }
    }).timeout(600_000);
  }
});
