// Schemas as the journal keeps them: in Malli, which can say all of each, whatever the project's spelling.
import { readTree } from "../syntax/read.js";
import { readMalli } from "./malli/read.js";
import { UNREADABLE } from "./malli/registry.js";
import type { Schema } from "./schema.js";

export function readStored(text: string): Schema {
  const { root } = readTree({ file: "stored.edn", text });
  return root ? readMalli(root, { names: new Map(), report: () => undefined }) : UNREADABLE;
}
