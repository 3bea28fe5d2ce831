import { crashAndRecover, momentsFrom } from "../support/crashes.js";

const SEED = Number(process.env.CRASH_SEED ?? 1);
const [ROUNDS, KILLS] = [10, 5];

describe(`a launcher that is killed outright, ${ROUNDS * KILLS} times (CRASH_SEED=${SEED})`, () => {
  for (let round = 1; round <= ROUNDS; round++) {
    it(`loses nothing in round ${round}, of ${KILLS} kills`, async () => {
      // A project may be finished before its last kills, which then fall on a new one.
      for (let left = KILLS, project = 0; left > 0; project++) {
        left -= await crashAndRecover(momentsFrom(SEED * 10_000 + round * 100 + project, left));
      }
    }).timeout(600_000);
  }
});
