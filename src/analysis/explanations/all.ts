import { Catalog } from "../../manifest/catalog.js";
import { manifestsInMemory } from "../../manifest/files.js";
import { checkFile } from "../check.js";
import type { Code } from "../codes.js";
import type { Finding } from "../finding.js";
import { DATA } from "./data.js";
import type { Explanation } from "./explanation.js";
import { FILES } from "./files.js";
import { FLOWS } from "./flows.js";
import { GRAPH } from "./graph.js";
import { RULES } from "./rules.js";
import { TEXT } from "./text.js";

export const TOPICS = {
  Data: DATA,
  Rules: RULES,
  "The graph": GRAPH,
  "The text": TEXT,
  "Across files": FILES,
  "Prompts and triggers": FLOWS,
};

export const EXPLANATIONS: Readonly<Record<Code, Explanation>> = {
  ...DATA,
  ...RULES,
  ...GRAPH,
  ...TEXT,
  ...FILES,
  ...FLOWS,
};

const EXAMPLE_FILE = "workflows/order.edn";

export function isCode(text: string): text is Code {
  return Object.hasOwn(EXPLANATIONS, text);
}

/** A code's example, with what the checker says of it now. */
export function demonstrate(code: Code): { files: Record<string, string>; findings: Finding[] } {
  const { example, beside, facts } = EXPLANATIONS[code];
  const files = { [EXAMPLE_FILE]: example, ...beside };
  return { files, findings: checkFile(new Catalog(manifestsInMemory(files)), EXAMPLE_FILE, facts) };
}
