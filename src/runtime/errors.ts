import type { Finding } from "../analysis/finding.js";

export interface CompileProblem {
  readonly kind: "workflow" | "cell" | "resource" | "function" | "predicate" | "schema";
  /** Of the workflow, cell, resource, function or form at fault. */
  readonly name: string;
  readonly message: string;
}

/** A workflow cannot run as it is. Every reason is listed, not just the first. */
export class CompileError extends Error {
  override readonly name = "CompileError";

  constructor(
    readonly problems: readonly CompileProblem[],
    /** The checker's errors. */
    readonly findings: readonly Finding[] = [],
  ) {
    super(problems.map(({ message }) => message).join("\n"));
  }
}

export type ResumeErrorCode =
  | "unknown-run"
  | "already-resumed"
  | "bad-input"
  | "changed-workflow"
  | "unreadable"
  | "newer-format";

/** A halted run was not resumed. It is left as it was. */
export class ResumeError extends Error {
  override readonly name = "ResumeError";

  constructor(
    readonly code: ResumeErrorCode,
    message: string,
  ) {
    super(message);
  }
}
