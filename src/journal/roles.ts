/** Who works on a cell in test-first mode, in the order of their first turns. */
export const ROLES = ["architect", "tester", "coder", "refactorer"] as const;
export type Role = (typeof ROLES)[number];

/** The phase of the cycle that each role works in. */
export const PHASE_OF = {
  architect: "plan",
  tester: "red",
  coder: "green",
  refactorer: "blue",
} as const;

/** The agent's name on an attempt that the user made by hand. */
export const PERSON = "me";

/** Who writes a cell once more, for the cross-check. */
export const SECOND = "second";
export const WORKER_ROLES = [...ROLES, SECOND] as const;
export type WorkerRole = (typeof WORKER_ROLES)[number];
