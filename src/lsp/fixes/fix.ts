import type { Fault } from "../../analysis/fault.js";
import type { Finding } from "../../analysis/finding.js";
import type { Step, Workflow } from "../../manifest/workflow.js";
import type { Span } from "../../syntax/source.js";
import type { OpenFile } from "../cursor.js";
import { CannotEdit, type Edit } from "../edits/forms.js";
import { distinct } from "../places.js";
import type { Renaming } from "../rename/plan.js";

/** A finding, with what it is about. The file is the finding's. */
export interface FixContext extends OpenFile {
  readonly finding: Finding;
  /** Absent where reading found it. */
  readonly fault?: Fault;
  readonly span: Span;
  readonly workflow?: Workflow;
  readonly step?: Step;
}

/** Edits to manifests, or a rename, which the code follows. */
export type Change = Edit[] | Renaming;

export interface Fix {
  /** Names are written as `:total`, and worded for the file later. */
  readonly title: string;
  /** A fix that throws CannotEdit, or changes nothing, is not offered. */
  readonly edits: () => Change;
  /** It loses this if it makes things worse. */
  readonly isPreferred?: boolean;
}

export type Fixer = (context: FixContext) => Fix[];

export function changeOf(fix: Fix): Change {
  try {
    return fix.edits();
  } catch (error) {
    if (error instanceof CannotEdit) return [];
    throw error;
  }
}

/** Those in the manifests. */
export function editsIn(change: Change): Edit[] {
  return Array.isArray(change) ? change : distinct(change.edits);
}
