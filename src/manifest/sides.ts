import type { Sides } from "../schema/difference.js";
import { printSchema } from "../schema/print.js";
import type { Schema } from "../schema/schema.js";
import type { Cell } from "./workflow.js";

/** The schemas of a cell. Where its definitions disagree on one, each later version has a number. */
export function sidesOf(...definitions: readonly Cell[]): Sides {
  const versions = new Map<string, Map<string, Schema>>();
  const add = (side: string, schema: Schema): void => {
    const known = versions.get(side) ?? new Map<string, Schema>();
    versions.set(side, known.set(printSchema(schema), schema));
  };
  for (const { input, output, resume } of definitions) {
    add("input", input);
    if (output.kind === "single") add("output", output.schema);
    else for (const [label, schema] of output.schemas) add(`output on ${label}`, schema);
    if (resume) add("resume", resume);
  }
  return new Map(
    [...versions].flatMap(([side, known]) =>
      [...known.values()].map(
        (schema, at) => [at > 0 ? `${side} (${at + 1})` : side, schema] as const,
      ),
    ),
  );
}
