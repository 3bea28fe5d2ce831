import type { Failure } from "../../project/journal/events.js";

export interface Verdict {
  readonly failure?: Failure;
  readonly warnings: string[];
}

export function describeVerdict({ failure, warnings }: Verdict): string {
  const lines = [
    failure?.summary ?? "It passes.",
    failure?.input && `Input:  ${failure.input}`,
    failure?.output && `Output: ${failure.output}`,
    failure?.detail,
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return lines.filter(Boolean).join("\n");
}
