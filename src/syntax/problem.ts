import type { Span } from "./source.js";

export type ProblemCode =
  | "syntax"
  | "limit"
  | "newer-format"
  | "duplicate-key"
  | "bad-schema"
  | "schema-conflict"
  | "unread-type"
  | "loose-schema"
  | "unenforced-schema"
  | "no-schema"
  | "bad-value"
  | "bad-copy"
  | "misspelt-key"
  | "unknown-key"
  | "unknown-cell"
  | "unknown-id"
  | "ambiguous-id"
  | "duplicate-name"
  | "bad-fragment"
  | "bad-pipeline"
  | "bad-schedule"
  | "broken-reference"
  | "bad-helper"
  | "helper-cycle"
  | "recursive-workflow";

/** Something wrong that reading alone can see. The analysis presents it as a finding. */
export interface Problem {
  readonly code: ProblemCode;
  readonly span: Span;
  readonly message: string;
  /** What was most likely meant, as the message writes it. */
  readonly suggestion?: string;
  readonly cell?: string;
  readonly related?: readonly { readonly span: Span; readonly message: string }[];
}

export type Report = (problem: Problem) => void;
