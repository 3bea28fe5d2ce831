import { childrenOf } from "../../schema/parts.js";
import type { Schema } from "../../schema/schema.js";
import type { Span } from "../../syntax/source.js";
import type { Catalog } from "../catalog.js";
import type { Cell, Mention } from "../workflow.js";
import type { Surroundings } from "./context.js";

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
  return { cells, labels: new Set(labels.map(({ name }) => name)), keywords: keywordsIn(all) };
}

function keywordsIn(cells: readonly Cell[]): Set<string> {
  const schemas = new Set<Schema>(
    cells.flatMap(({ input, output }) => {
      return [input, ...(output.kind === "single" ? [output.schema] : output.schemas.values())];
    }),
  );
  const listed = { keyword: new Set<string>(), string: new Set<string>() };
  for (const schema of schemas) {
    for (const part of schema.kind === "ref" ? [schema.resolve()] : childrenOf(schema))
      schemas.add(part);
    for (const value of schema.kind === "enum" ? schema.values : []) {
      if (value.kind === "keyword" || value.kind === "string") listed[value.kind].add(value.value);
    }
  }
  return new Set([...listed.keyword].filter((name) => !listed.string.has(name)));
}
