import { describerFor } from "../schema/describe.js";
import { fieldsBetween } from "../schema/difference.js";
import type { Scope } from "../schema/malli/registry.js";
import { printSchema } from "../schema/print.js";
import { entriesOf, fieldOf, nameOf, type Form } from "../syntax/form.js";
import type { Problem } from "../syntax/problem.js";
import {
  cellsOfContractFile,
  isContractTable,
  schemasAtTop,
  type Definition,
  type Document,
} from "./document.js";
import { need, readFields, readId, readList, readMention } from "./fields.js";
import { CELL, CONTRACT_TABLE, LONE_CELL } from "./grammar.js";
import { canonical, meaningOfRules } from "./meaning.js";
import { callShapeOf } from "./plain-call.js";
import { readCell, type CellFields } from "./read-cell.js";
import { scopeOf } from "./read-contract.js";
import { checkSamples, samplesAtTop } from "./samples.js";
import { sidesOf } from "./sides.js";
import type { Cell, Mention } from "./workflow.js";

export interface DefinedCell {
  readonly cell?: Cell;
  readonly fields: CellFields;
  readonly problems: readonly Problem[];
}

/** Reads a cell where it is defined, for a use elsewhere that has these edge labels. */
export function readDefinition(
  definition: Definition,
  labels: readonly string[] = [],
): DefinedCell {
  const { id, form, graph, name } = definition;
  const { root, shared, sourceType } = definition.document;
  const around = surroundingsOf(graph ?? root ?? form, definition.document);
  const problems: Problem[] = [...around.problems];
  const report = (problem: Problem): void => void problems.push(problem);
  const fields = readFields(form, form === root ? LONE_CELL : CELL, report);
  const allLabels = (): string[] => [...labels, ...(around.labels.get(name) ?? [])];
  const scope = { names: around.names, shared, sourceType, report };
  const cell = readCell(id, fields, allLabels, scope, definition.document.samples);
  return { cell, fields, problems };
}

/** Every cell of a contract file, and all that is wrong with it. */
export function readContractFile(document: Document): { cells: Cell[]; problems: Problem[] } {
  const defined = document.definitions.map((definition) => readDefinition(definition));
  const problems = [...new Set([...document.problems, ...defined.flatMap((it) => it.problems)])];
  const report = (problem: Problem): void => void problems.push(problem);
  const { root } = document;
  if (isContractTable(root)) {
    const { cells } = readFields(root, CONTRACT_TABLE, report);
    if (cells?.kind !== "map") readList(cells, report);
  }
  if (root && defined.length === 0) surroundingsOf(root, document).problems.forEach(report);
  document.shared?.disputesIn(document.source).forEach(report);
  checkSamples(samplesAtTop(root), document.samples, report);
  for (const { fields } of defined) {
    readId(fields.id, report);
    const message = "A contract is that of one item. Put :each on the step that uses the cell.";
    if (fields.each) report({ code: "bad-value", span: fields.each, message });
  }
  const withId = new Set(document.definitions.map(({ form }) => form));
  for (const form of cellsOfContractFile(document.root).filter((it) => !withId.has(it))) {
    readMention(need(form, readFields(form, CELL, report), "id", report), report);
  }
  return { cells: defined.flatMap(({ cell }) => cell ?? []), problems };
}

interface Surroundings {
  /** They are read again once these have changed. */
  readonly shared: Document["shared"];
  readonly names: Scope["names"];
  readonly labels: ReadonlyMap<string | undefined, readonly string[]>;
  readonly problems: readonly Problem[];
}

const surroundings = new WeakMap<Form, Surroundings>();

function surroundingsOf(graph: Form, document: Document): Surroundings {
  const { root, shared } = document;
  const known = surroundings.get(graph);
  if (known && known.shared === shared) return known;
  const problems: Problem[] = [];
  const report = (problem: Problem): void => void problems.push(problem);
  const outer = graph === root ? document : scopeOf(schemasAtTop(root), report, document);
  const names =
    shared?.namesOf(document, report) ?? scopeOf(schemasAtTop(graph), report, outer).names;
  const labels = new Map(
    entriesOf(fieldOf(graph, "edges")).map(({ key, value }) => {
      return [nameOf(key), entriesOf(value).flatMap((edge) => nameOf(edge.key) ?? [])] as const;
    }),
  );
  surroundings.set(graph, { shared, names, labels, problems });
  return { shared, names, labels, problems };
}

const PARTS = [
  "input",
  "output",
  "resume",
  "requires",
  "transitions",
  "doc",
  "prompt",
  "given",
  "ensures",
  "ambient",
  "args",
] as const;
export type ContractPart = (typeof PARTS)[number];

const printed = new WeakMap<
  Definition,
  { shared: Document["shared"]; parts?: Record<ContractPart, string> }
>();

/** The parts in which two definitions of one id disagree. */
export function differingParts(a: Definition, b: Definition): ContractPart[] {
  const [first, second] = [printedParts(a), printedParts(b)];
  return first && second ? PARTS.filter((part) => first[part] !== second[part]) : [];
}

/** A line for each field in which their schemas differ, in the spelling of the second. */
export function differingFields(a: Definition, b: Definition): string[] {
  const [first, second] = [readDefinition(a).cell, readDefinition(b).cell];
  if (!first || !second) return [];
  const { schemas, fields } = fieldsBetween(
    sidesOf(first),
    sidesOf(second),
    describerFor(b.id.span),
  );
  return [...schemas, ...fields];
}

function printedParts(definition: Definition): Record<ContractPart, string> | undefined {
  const { shared, complete } = definition.document;
  const known = printed.get(definition);
  if (known && known.shared === shared) return known.parts;
  const { cell } = readDefinition(definition);
  const parts = cell && complete ? print(cell) : undefined;
  printed.set(definition, { shared, parts });
  return parts;
}

function print(cell: Cell): Record<ContractPart, string> {
  const { input, output, resume, requires, transitions, doc, prompt, given, ensures, ambient } =
    cell;
  const names = (mentions: readonly Mention[]): string[] => mentions.map(({ name }) => name);
  const outputs =
    output.kind === "single"
      ? [printSchema(output.schema)]
      : [...output.schemas].map(([label, schema]) => `${label} ${printSchema(schema)}`);
  return {
    input: printSchema(input),
    output: outputs.sort().join(),
    resume: resume ? printSchema(resume) : "",
    requires: names(requires).sort().join(),
    transitions: names(transitions).sort().join(),
    doc,
    prompt: canonical([prompt]),
    given: canonical(meaningOfRules(given)),
    ensures: canonical(meaningOfRules(ensures)),
    ambient: ambient.join(),
    args: canonical([callShapeOf(cell)]),
  };
}
