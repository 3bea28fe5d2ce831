import type { Location } from "../syntax/source.js";

export interface NextStep {
  command: string;
  why: string;
}

export type RefusalCode =
  | "usage"
  | "no-project"
  | "bad-settings"
  | "newer-format"
  | "unknown-name"
  | "bad-id"
  | "missing-file"
  | "outside-repository"
  | "unreadable"
  | "cannot-run"
  | "cannot-resume"
  | "file-in-the-way"
  | "no-git"
  | "no-repository"
  | "no-commit"
  | "cannot-commit"
  | "hook"
  | "no-agent"
  | "no-key"
  | "no-github"
  | "no-runner"
  | "no-packages"
  | "uncommitted"
  | "dirty-tree"
  | "outdated"
  | "undecided"
  | "not-running"
  | "at-work"
  | "not-waiting";

/** Wrong usage or a missing prerequisite. Its message says what to do, and nothing was changed. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly next: NextStep[] = [],
    /** Where the fault is in one of the project's files, for an editor to underline. */
    readonly location?: Location,
  ) {
    super(message);
  }
}
