import type { Scope } from "../../schema/malli/registry.js";
import { childrenOf, entryOf } from "../../schema/parts.js";
import type { Schema } from "../../schema/schema.js";
import type { Form } from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import type { Spelling } from "../../syntax/spelling.js";
import type { Catalog } from "../catalog.js";
import type { Cell, Mention } from "../workflow.js";
import type { Comments } from "./comments.js";

/** Something that the new spelling would not have. Only a `meaning` changes a check or a run. */
export interface Loss {
  readonly of: "comment" | "annotation" | "meaning";
  readonly span: Span;
  readonly message: string;
}

/** What the rest of the project says that bears on how one file is best spelt. */
export interface Surroundings {
  /** The cell of each example. */
  readonly cells: ReadonlyMap<Span, Cell>;
  /** The input of the workflow in each file, which its triggers give. */
  readonly inputs: ReadonlyMap<string, Schema>;
  /** Every label of an edge, a dispatch or a transition. */
  readonly labels: ReadonlySet<string>;
  /** The names that schemas list as keywords, and never as strings. */
  readonly keywords: ReadonlySet<string>;
  /** Whether a schema has a key named length, so that `.length` may be no count. */
  readonly hasLengthKey: boolean;
  /** What a fragment's `ref` becomes, where its file is converted too. */
  readonly refTo: (ref: string) => string;
}

export interface Context extends Surroundings {
  readonly to: Spelling;
  readonly names: Scope["names"];
  /** The forms that define the names. */
  readonly definitions: ReadonlySet<Form>;
  readonly shared: Scope["shared"];
  readonly sourceType: Scope["sourceType"];
  readonly comments: Comments;
  readonly lose: (of: Loss["of"], span: Span, message: string) => void;
}

export function surroundingsIn(catalog: Catalog): Omit<Surroundings, "refTo"> {
  const steps = catalog.manifests().flatMap((file) => {
    const workflow = catalog.workflowIn(file) ?? catalog.fragmentIn(file);
    return [...(workflow?.steps.values() ?? [])];
  });
  const all = [
    ...catalog.contracts(),
    ...steps.flatMap((it) => (it.kind === "cell" ? it.cell : [])),
  ];
  const cells = new Map<Span, Cell>();
  for (const cell of all) for (const { span } of cell.examples) cells.set(span, cell);
  const labels: Mention[] = [
    ...steps.flatMap(({ edges, dispatches }) =>
      [...edges, ...dispatches].flatMap((it) => it.label ?? []),
    ),
    ...all.flatMap(({ transitions }) => transitions),
  ];
  const schemas = schemasIn(all);
  return {
    cells,
    inputs: new Map(catalog.workflows().map(({ span, input }) => [span.source.file, input])),
    labels: new Set(labels.map(({ name }) => name)),
    keywords: keywordsIn(schemas),
    hasLengthKey: schemas.some((it) => it.kind === "map" && entryOf(it, "length")),
  };
}

/** The schemas of the cells' keys, at any depth. */
function schemasIn(cells: readonly Cell[]): Schema[] {
  const contracts = cells.flatMap(({ input, output }) => {
    return [input, ...(output.kind === "single" ? [output.schema] : output.schemas.values())];
  });
  const schemas = new Set(contracts.flatMap(childrenOf));
  for (const schema of schemas) {
    const parts = schema.kind === "ref" ? [schema.resolve()] : childrenOf(schema);
    for (const part of parts) schemas.add(part);
  }
  return [...schemas];
}

function keywordsIn(schemas: readonly Schema[]): Set<string> {
  const values = schemas.flatMap((schema) => (schema.kind === "enum" ? schema.values : []));
  const listed = (kind: "keyword" | "string"): string[] =>
    values.flatMap((value) => (value.kind === kind ? value.value : []));
  const strings = new Set(listed("string"));
  return new Set(listed("keyword").filter((name) => !strings.has(name)));
}
