import type { Database, SecondFactor, Session, User } from "./resources.js";

export interface Rows {
  sessions: Session[];
  users: User[];
  secondFactors: SecondFactor[];
}

/** A database in memory, so that `mycelium run` and the tests need nothing installed. */
export function databaseOf({ sessions, users, secondFactors }: Rows): Database {
  return {
    findSession: async (token) => sessions.find((session) => session.token === token),
    findUser: async (id) => users.find((user) => user.id === id),
    findSecondFactor: async (userId) => secondFactors.find((factor) => factor.userId === userId),
  };
}

export function sampleRows(now: Date): Rows {
  const inMinutes = (minutes: number): Date => new Date(now.getTime() + minutes * 60_000);
  return {
    sessions: [
      { token: "ada-laptop", userId: "ada", expiresAt: inMinutes(60) },
      { token: "ada-old-phone", userId: "ada", expiresAt: inMinutes(-60) },
      { token: "lin-laptop", userId: "lin", expiresAt: inMinutes(60) },
    ],
    users: [
      { id: "ada", name: "Ada", email: "ada@example.com", onboardedAt: inMinutes(-600) },
      { id: "lin", name: "Lin", email: "lin@example.com" },
    ],
    secondFactors: [{ userId: "ada", code: "481516", expiresAt: inMinutes(5) }],
  };
}
