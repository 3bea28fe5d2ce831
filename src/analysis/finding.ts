import type { Location } from "../syntax/source.js";

export type Severity = "error" | "warning" | "info";

/** A finding as the command line, the language server and the library all present it. */
export interface Finding extends Location {
  severity: Severity;
  code: string;
  message: string;
  /** The name under `:cells` or `:joins`; "end" or an exit's target for the workflow's output. */
  cell?: string;
  /** The top-level key, where there is one. */
  key?: string;
  /** The shortest way from the start that shows the fault. */
  path?: string[];
  /** The near name that the message asks about, as it would be written. */
  suggestion?: string;
  related?: (Location & { message: string })[];
}

/** The place as editors and terminals link it, counted from one. */
export function describePlace({ file, range }: Location): string {
  return `${file}:${range.start.line + 1}:${range.start.character + 1}`;
}

export function describeFinding(finding: Finding): string {
  const { severity, code, message } = finding;
  return `${describePlace(finding)} ${severity} ${code}\n${message.replace(/^/gm, "  ")}`;
}
