// What the conductor is told of the cells. A failure's own words may quote code, test output or a
// worker, so none of them is passed on: only the name of the check, and the input that was tried.
import type { Failure } from "../journal/events.js";
import type { Ledger } from "../journal/ledger.js";
import { REASONS } from "../status/reasons.js";
import type { CellStatus, Status } from "../status/status-shape.js";
import { wellFormed } from "../syntax/words.js";
import { bullets, code, paragraphs } from "../system/markdown.js";

const MOST_ATTEMPTS = 10;
const LONGEST_INPUT = 500;

const MEANINGS = new Map(
  Object.entries({
    ownership: "it changed files that are not the cell's",
    files: "a file was missing, or it imported another cell",
    fakes: "a resource that it requires has no fake",
    types: "it did not type-check against the contract",
    contract: "its result broke the contract",
    examples: "an example did not hold",
    tests: "its own tests failed",
    teeth: "its tests proved nothing",
    outcomes: "it never gave one of its outcomes",
    ensures: "its result broke a rule under `ensures`",
    throws: "it threw on a valid input",
    pending: "it did not wait for a call of a resource",
    state: "it kept state between calls",
    ambient: "it reached past its resources, as to the clock",
    skipped: "it skipped a test",
    commands: "the project's own commands failed",
  }),
);

export function describeCells(workflows: Status["workflows"]): string {
  const cells = new Map(workflows.flatMap(({ cells }) => cells).map((cell) => [cell.id, cell]));
  const groups = new Map<string, string[]>();
  for (const cell of cells.values()) {
    const ids = groups.get(wordsFor(cell)) ?? [];
    ids.push(cell.id);
    groups.set(wordsFor(cell), ids);
  }
  return bullets([...groups].map(([words, ids]) => `${words}: ${ids.join(", ")}`));
}

function wordsFor({ state, reason, history }: CellStatus): string {
  if (history) return "at an impasse";
  return Object.values<string>(REASONS).includes(reason) ? `${state} (${reason})` : state;
}

export function describeAttempts(ledger: Ledger, cell: string): string {
  const failures = (ledger.jobOf(cell)?.history ?? []).flatMap(({ failure }) => failure ?? []);
  if (failures.length === 0) return "The gate has refused no worker on it so far.";
  return paragraphs(
    "The gate refused each of these workers:",
    bullets(failures.slice(-MOST_ATTEMPTS).map(describeFailure)),
  );
}

function describeFailure({ check, input }: Failure): string {
  const meaning = MEANINGS.get(check) ?? `it failed the check named ${code(check)}`;
  // These take their inputs from the manifest's schemas and examples.
  const isFromManifest =
    input !== undefined && ["contract", "examples", "ensures", "throws"].includes(check);
  return isFromManifest
    ? `${meaning}, given ${code(wellFormed(input.slice(0, LONGEST_INPUT)))}`
    : meaning;
}
