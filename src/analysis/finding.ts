import type { Location } from "../syntax/source.js";

export type Severity = "error" | "warning" | "info";

/** A finding as the command line, the language server and the library all present it. */
export interface Finding extends Location {
  severity: Severity;
  code: string;
  message: string;
  /** The name under `:cells` or `:joins`; "end" for the workflow's output. */
  cell?: string;
  /** The top-level key, where there is one. */
  key?: string;
  /** The shortest way from the start that shows the fault. */
  path?: string[];
  related?: (Location & { message: string })[];
}
