// Schemas as the journal keeps them: in Malli, which can say all of each, whatever the project's spelling.
import { readTree } from "../syntax/read.js";
import { printKey } from "../syntax/words.js";
import { readMalli } from "./malli/read.js";
import { UNREADABLE } from "./malli/registry.js";
import { withChildren } from "./parts.js";
import { printWithNames, withProperty } from "./print.js";
import type { RefSchema, Schema } from "./schema.js";

/** The schema standing on its own, with each of its names, and their docs, in a registry. */
export function storedOf(root: Schema): string {
  const named = new Map<string, RefSchema>();
  const selecting = new Set<Schema>();
  const plain = (schema: Schema): Schema => {
    if (schema.kind !== "ref") return withChildren(schema, plain);
    const target = schema.resolve();
    // A selection has no name to keep, unless it contains itself.
    if (schema.selection && !selecting.has(target)) {
      selecting.add(target);
      const selected = plain(target);
      selecting.delete(target);
      return selected;
    }
    let { name } = schema;
    while ((named.get(name)?.resolve() ?? target) !== target) name += "*";
    named.set(name, schema);
    return { kind: "ref", name, resolve: schema.resolve, brand: schema.brand };
  };
  const print = (schema: Schema): string => printWithNames(plain(schema), () => true);

  const body = print(root);
  const registry: string[] = [];
  // A Map's iterator also visits the names that are added on the way.
  for (const [name, { doc, resolve }] of named) {
    const text = print(resolve());
    registry.push(`${printKey(name)} ${doc === undefined ? text : withProperty(text, "doc", doc)}`);
  }
  return registry.length > 0 ? `[:schema {:registry {${registry.join(" ")}}} ${body}]` : body;
}

export function readStored(text: string): Schema {
  const { root } = readTree({ file: "stored.edn", text });
  return root ? readMalli(root, { names: new Map(), report: () => undefined }) : UNREADABLE;
}
