// What a worker is told of how a contract differs from the one that the cell's code was written for.
import { structuredPatch } from "diff";
import { sidesOf } from "../../manifest/sides.js";
import { describerFor } from "../../schema/describe.js";
import { fieldsBetween, type Sides } from "../../schema/difference.js";
import { readStored, storedOf } from "../../schema/stored.js";
import type { ProjectCell } from "../cells.js";
import { contractSections } from "./text.js";

/** A contract as a verdict keeps it. One from an early journal has only its text. */
export interface StoredContract {
  readonly contractText?: string;
  /** By side: the input, and the output of each outcome. */
  readonly contractSchemas?: Readonly<Record<string, string>>;
}

const UNKNOWN = "# What changed is not on record: hold the code against the contract below.";

const REWORDED =
  "# The earlier contract was laid out differently, so some of these lines mean the same.";

/** The types and their limits, with which the section on the contract begins. */
const TYPES = /(?<=^## Contract\n\n)(`{3,})ts\n[^]*?\n\1$(\n(\n- .*)+)?/m;

export function storedContractOf(cell: ProjectCell): Required<StoredContract> {
  const sides = sidesOf(...cell.contracts.map(({ step }) => step.cell));
  const schemas = [...sides].map(([side, schema]) => [side, storedOf(schema)] as const);
  return { contractText: contractSections(cell), contractSchemas: Object.fromEntries(schemas) };
}

/** The fields that differ, and then the other lines of the contract, as a diff. */
export function contractChangeOf(cell: ProjectCell, earlier: StoredContract = {}): string {
  if (earlier.contractText === undefined) return UNKNOWN;
  const now = storedContractOf(cell);
  const fields = earlier.contractSchemas
    ? changedFields(earlier.contractSchemas, now.contractSchemas, cell)
    : [];
  const [before = "", after = ""] = [earlier.contractText, now.contractText].map(
    (text) => `${fields.length > 0 ? text.replace(TYPES, "") : text}\n`,
  );
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: 2 });
  const parts = [fields, ...hunks.map(({ lines }) => lines)].map((lines) => lines.join("\n"));
  const change = parts.filter(Boolean).join("\n@@\n");
  if (change === "") return UNKNOWN;
  return earlier.contractSchemas ? change : `${REWORDED}\n${change}`;
}

function changedFields(
  before: Readonly<Record<string, string>>,
  after: Readonly<Record<string, string>>,
  { contracts }: ProjectCell,
): string[] {
  const print = describerFor(contracts[0].step.cell.span);
  // Both are read back, so that what Malli does not keep is no difference.
  const read = (stored: typeof before): Sides =>
    new Map(Object.entries(stored).map(([side, text]) => [side, readStored(text)]));
  const { schemas, fields } = fieldsBetween(read(before), read(after), print);
  return [...schemas, ...fields];
}
