import * as z from "zod";
import { failureSchema, type CheckRecord, type Failure } from "../journal/events.js";
import type { Evidence } from "../journal/evidence.js";
import type { ProjectCell } from "../project/cells.js";
import { indent } from "../syntax/words.js";
import { withoutKeys } from "../system/keys.js";

export interface Verdict {
  readonly failure?: Failure;
  readonly warnings: string[];
  /** Of a cell that passes, where the gate can call it. */
  readonly evidence?: Evidence;
}

/** The checks that were made and passed. One of them stands for several in the manual, which are named. */
export function checksPassed(cell: ProjectCell, records: readonly CheckRecord[]): string[] {
  const definitions = cell.contracts.map(({ step }) => step.cell);
  const ofBehaviour = [
    definitions.some(({ examples }) => examples.length > 0) && "examples",
    "contract",
    definitions.some(({ ensures }) => ensures.length > 0) && "ensures",
    !cell.mayThrow && "throws",
    cell.requires.length > 0 && "pending",
  ].filter((name) => name !== false);
  return records
    .filter(({ name, result }) => result === "passed" && !ONLY_INFORMING.includes(name))
    .flatMap(({ name }) => (name === "contract" ? ofBehaviour : name));
}

/** These refuse nothing, so nothing passes them. */
const ONLY_INFORMING = ["fakes", "mutants"];

/** Of one or more cells that pass. */
export function describeChecks(passed: readonly (readonly string[])[]): string {
  const all = [...new Set(passed.flat())];
  const isCommon = (name: string): boolean => passed.every((names) => names.includes(name));
  const some = all.filter((name) => !isCommon(name));
  return `Checks passed: ${all.filter(isCommon).join(", ")}${some.length > 0 ? `; for some cells also ${some.join(", ")}` : ""}.`;
}

/** `passed` are the checks to name, if it passes. */
export function describeVerdict(
  { failure, warnings }: Verdict,
  passed?: readonly string[],
): string {
  const lines = [
    failure?.summary ?? `It passes.${passed ? ` ${describeChecks([passed])}` : ""}`,
    failure?.input && `Input:  ${failure.input}`,
    failure?.output && `Output: ${failure.output}`,
    failure?.detail,
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return lines.filter(Boolean).join("\n");
}

export const integrationReportSchema = z.object({
  workflow: z.string(),
  file: z.string(),
  passed: z.boolean(),
  failure: failureSchema.optional(),
  /** The id of the cell that the trace blames, where it blames one. */
  culprit: z.string().optional(),
});
export type IntegrationReport = z.output<typeof integrationReportSchema>;

export function describeIntegration({ file, failure, culprit }: IntegrationReport): string {
  if (!failure) return `✓ ${file}`;
  const blame =
    culprit === undefined ? "Its trace blames no cell." : `Its trace blames ${culprit}.`;
  return `✗ ${file}\n${indent(`${describeVerdict({ failure, warnings: [] })}\n${blame}`)}`;
}

/** A cell gets no key from us, but its worker had one, and may have written it down. */
export function failureWithoutKeys(failure: Failure, env: NodeJS.ProcessEnv): Failure {
  const safe = (text?: string): string | undefined => text && withoutKeys(text, env);
  return {
    ...failure,
    summary: withoutKeys(failure.summary, env),
    detail: safe(failure.detail),
    output: safe(failure.output),
  };
}

const MOST_LINES = 14;
/** What a test runner says of the tests that pass, and its sums. */
const ROUTINE = /^\s*([✔✓√▶ℹ]|$)/;
const PLACE = /\.\w+(:\d+|\(\d+,\d+\))/;

/** What a failure has beyond its summary, in a few lines: the first, and those that name a place. */
export function excerptOf({ input, output, detail = "" }: Failure): string[] {
  const all = [...new Set(detail.split(/\r?\n/))].filter((line) => !ROUTINE.test(line));
  const kept = all.filter((line, index) => index < MOST_LINES || PLACE.test(line));
  const shown = kept.slice(0, 2 * MOST_LINES);
  return [
    ...(input === undefined ? [] : `Input:  ${input}`.split("\n")),
    ...(output === undefined ? [] : `Output: ${output}`.split("\n")),
    ...shown,
    ...(shown.length < all.length ? ["[…]"] : []),
  ];
}
