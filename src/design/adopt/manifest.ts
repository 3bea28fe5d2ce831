// The workflow of one step that holds an adopted function.
import { Document } from "yaml";
import type { Ambient } from "../../manifest/workflow.js";
import { childrenOf } from "../../schema/parts.js";
import type { Entry, Origin, Schema } from "../../schema/schema.js";
import { printEntryType } from "../../schema/short/print.js";
import type { Signature } from "./signature.js";

export interface Adopted {
  readonly workflow: string;
  readonly id: string;
  readonly doc: string;
  /** As `impl` spells it. */
  readonly impl: string;
  readonly signature: Signature;
  readonly fakes: readonly string[];
  readonly ambient: readonly Ambient[];
  readonly mayThrow: boolean;
}

export function manifestOf(adopted: Adopted): string {
  const { workflow, id, doc, impl, signature, fakes, ambient, mayThrow } = adopted;
  const { input, output, args, returns } = signature;
  const document = new Document();
  const inline = (value: object): unknown => document.createNode(value, { flow: true });
  const list = (items: readonly string[]): unknown =>
    items.length > 0 ? inline(items) : undefined;
  const origins = [...namedTypesIn([...input, ...output].map(({ schema }) => schema))];
  const schemas = origins.map(
    ([name, { file, name: exported }]) => [name, inline({ $from: `${file}#${exported}` })] as const,
  );
  document.contents = document.createNode({
    id: workflow,
    schemas: schemas.length > 0 ? Object.fromEntries(schemas) : undefined,
    cells: {
      start: {
        id,
        doc: doc || undefined,
        impl,
        args: inline(args),
        returns,
        requires: list([...signature.requires.keys()]),
        fakes: list(fakes),
        ambient: list(ambient),
        schema: { input: keysOf(input), output: keysOf(output) },
        "on-error": mayThrow ? "error" : undefined,
      },
    },
    edges: { start: "end" },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function keysOf(entries: readonly Entry[]): Record<string, string> {
  const style = { isForMessage: false, isNamed: (ref: { origin?: Origin }) => !!ref.origin };
  return Object.fromEntries(
    entries.map((entry) => [entry.key + (entry.optional ? "?" : ""), printEntryType(entry, style)]),
  );
}

/** The project's own types among these, by their names. */
function namedTypesIn(roots: readonly Schema[]): Map<string, Origin> {
  const origins = new Map<string, Origin>();
  const schemas = new Set(roots);
  for (const schema of schemas) {
    if (schema.kind === "ref" && schema.origin) origins.set(schema.name, schema.origin);
    else for (const child of childrenOf(schema)) schemas.add(child);
  }
  return origins;
}
