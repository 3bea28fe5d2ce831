import sqlite from "node-sqlite3-wasm";
import type { Rows } from "./database.js";
import type { Database } from "./resources.js";

const TABLES = `
  CREATE TABLE IF NOT EXISTS users (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    onboarded_at TEXT
  );
  CREATE TABLE IF NOT EXISTS sessions (
    token TEXT PRIMARY KEY,
    user_id TEXT NOT NULL REFERENCES users,
    expires_at TEXT NOT NULL
  );
  CREATE TABLE IF NOT EXISTS second_factors (
    user_id TEXT PRIMARY KEY REFERENCES users,
    code TEXT NOT NULL,
    expires_at TEXT NOT NULL
  );`;

export interface SqliteDatabase extends Database {
  close(): void;
}

/** Opens or makes the file. The samples are added where they are missing, and their times renewed. */
export function openSqlite(file: string, samples: Rows): SqliteDatabase {
  const db = new sqlite.Database(file);
  db.exec(TABLES);
  addSamples(db, samples);
  return {
    async findSession(token) {
      const row = db.get("SELECT * FROM sessions WHERE token = ?", [token]);
      if (!row) return undefined;
      return { token, userId: String(row.user_id), expiresAt: dateOf(row.expires_at) };
    },
    async findUser(id) {
      const row = db.get("SELECT * FROM users WHERE id = ?", [id]);
      if (!row) return undefined;
      const onboardedAt = row.onboarded_at === null ? undefined : dateOf(row.onboarded_at);
      return { id, name: String(row.name), email: String(row.email), onboardedAt };
    },
    async findSecondFactor(userId) {
      const row = db.get("SELECT * FROM second_factors WHERE user_id = ?", [userId]);
      if (!row) return undefined;
      return { userId, code: String(row.code), expiresAt: dateOf(row.expires_at) };
    },
    close: () => db.close(),
  };
}

function addSamples(db: sqlite.Database, { users, sessions, secondFactors }: Rows): void {
  db.exec("BEGIN");
  for (const { id, name, email, onboardedAt } of users) {
    const values = [id, name, email, onboardedAt?.toISOString() ?? null];
    db.run("INSERT OR IGNORE INTO users VALUES (?, ?, ?, ?)", values);
  }
  for (const { token, userId, expiresAt } of sessions) {
    db.run("REPLACE INTO sessions VALUES (?, ?, ?)", [token, userId, expiresAt.toISOString()]);
  }
  for (const { userId, code, expiresAt } of secondFactors) {
    db.run("REPLACE INTO second_factors VALUES (?, ?, ?)", [userId, code, expiresAt.toISOString()]);
  }
  db.exec("COMMIT");
}

function dateOf(column: unknown): Date {
  return new Date(String(column));
}
