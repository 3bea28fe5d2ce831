import { databaseOf, sampleRows } from "./database.js";

export interface Resources {
  db: Database;
  clock: Clock;
}

export interface Database {
  findSession(token: string): Promise<Session | undefined>;
  findUser(id: string): Promise<User | undefined>;
  /** Undefined for a user who has no second factor. */
  findSecondFactor(userId: string): Promise<SecondFactor | undefined>;
}

export interface Session {
  token: string;
  userId: string;
  expiresAt: Date;
}

export interface User {
  id: string;
  name: string;
  email: string;
  /** Absent until the user has finished onboarding. */
  onboardedAt?: Date;
}

export interface SecondFactor {
  userId: string;
  /** Digits, with no spaces. */
  code: string;
  expiresAt: Date;
}

export interface Clock {
  now(): Date;
}

export const resources = {
  db: { open: (): Database => databaseOf(sampleRows(new Date())) },
  clock: { open: (): Clock => ({ now: () => new Date() }) },
};
