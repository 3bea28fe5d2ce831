import type { Definition, Document } from "./document.js";
import type { Workflow } from "./workflow.js";

/** The rest of the project, as one workflow sees it while it is read. */
export interface Library {
  /** The file that a fragment's `:ref` names. */
  fragment(ref: string): Document | undefined;
  /** Those in contract files come first. */
  definitionsOf(id: string): readonly Definition[];
  workflowWithId(id: string): Workflow | "contains-itself" | "too-deep" | undefined;
  /** For suggestions. */
  ids(): Iterable<string>;
}
