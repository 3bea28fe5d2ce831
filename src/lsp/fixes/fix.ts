import type { Finding } from "../../analysis/finding.js";
import type { Step, Workflow } from "../../manifest/workflow.js";
import type { Project } from "../../project/project.js";
import type { Span } from "../../syntax/source.js";
import type { Edit } from "../edits/forms.js";

/** A finding, with what it is about. */
export interface FixContext {
  readonly project: Project;
  readonly finding: Finding;
  readonly span: Span;
  readonly workflow?: Workflow;
  readonly step?: Step;
}

export interface Fix {
  /** Names are written as `:total`, and worded for the file later. */
  readonly title: string;
  /** A fix that throws CannotEdit is not offered. */
  readonly edits: () => Edit[];
  readonly isPreferred?: boolean;
}

export type Fixer = (context: FixContext) => Fix[];
