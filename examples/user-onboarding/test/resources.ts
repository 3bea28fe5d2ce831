import { databaseOf, sampleRows } from "../src/database.js";
import type { Clock, Database } from "../src/resources.js";

const NOW = "2030-01-15T09:00:00Z";

export const fakes = {
  /**
   * The user "ada" has the sessions "ada-laptop" and "ada-old-phone" (which is over), and the
   * second factor "481516". The user "lin" has the session "lin-laptop", and no second factor.
   * Fixtures: "empty" has no rows; under "expired-code", Ada's code ends at this very moment.
   */
  db: (fixture?: string): Database => {
    if (fixture === "empty") return databaseOf({ sessions: [], users: [], secondFactors: [] });
    const rows = sampleRows(new Date(NOW));
    if (fixture === "expired-code") {
      for (const factor of rows.secondFactors) factor.expiresAt = new Date(NOW);
    }
    return databaseOf(rows);
  },
  /** Stands still. */
  clock: (_fixture?: string): Clock => ({ now: () => new Date(NOW) }),
};
