import sqlite from "node-sqlite3-wasm";

/** A real database, and the resource `db`, which is a transaction in it for each run. */
export function ledger({ savepoints = false } = {}) {
  const database = new sqlite.Database();
  database.exec("CREATE TABLE entries (what TEXT)");
  const outcomes = [];
  const write = (what) => void database.run("INSERT INTO entries VALUES (?)", what);
  const db = {
    lifetime: "run",
    open: () => (database.exec("BEGIN"), { write }),
    close(_, outcome) {
      outcomes.push(outcome);
      database.exec(outcome === "failed" ? "ROLLBACK" : "COMMIT");
    },
    savepoint: savepoints ? savepoint : undefined,
  };
  async function savepoint(_, name) {
    database.exec(`SAVEPOINT ${name}`);
    return async () => database.exec(`ROLLBACK TO ${name}`);
  }
  const entries = () => database.all("SELECT what FROM entries").map(({ what }) => what);
  return { db, outcomes, entries };
}

export const DB = ":requires [:db]";

export const writing = (what) => (resources) => resources.db.write(what);
