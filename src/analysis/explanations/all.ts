import { Catalog } from "../../manifest/catalog.js";
import { convert } from "../../manifest/convert/convert.js";
import { manifestsInMemory } from "../../manifest/files.js";
import { spellingOf, type Spelling } from "../../syntax/spelling.js";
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

interface Demonstration {
  readonly files: Record<string, string>;
  readonly findings: Finding[];
}

/** A code's example, with what the checker says of it now. One that only EDN can show stays in EDN. */
export function demonstrate(code: Code, spelling: Spelling): Demonstration {
  const { example, beside, yaml, facts } = EXPLANATIONS[code];
  const checked = (files: Record<string, string>): Demonstration => {
    const [first = ""] = Object.keys(files);
    return { files, findings: checkFile(new Catalog(manifestsInMemory(files)), first, facts) };
  };
  const written = { ...(example !== undefined && { [EXAMPLE_FILE]: example }), ...beside };
  if (spelling === "edn") return checked(written);
  const respelt = checked(yaml ?? converted(written, spelling));
  const [only, other] = respelt.findings;
  return only?.code === code && !other ? respelt : checked(written);
}

/** A meaning or a remedy, for someone who writes in this spelling. */
export function worded(text: string, spelling: Spelling): string {
  if (spelling === "edn") return text;
  return text.replace(/ In EDN .*$/, "").replace(/`:(?=[a-z][\w?/-]*`)/g, "`");
}

/** The files of an example, each under a comment with its name. */
export function listingsOf(files: Readonly<Record<string, string>>): string[] {
  return Object.entries(files).map(
    ([file, text]) => `${spellingOf(file) === "edn" ? ";;" : "#"} ${file}\n${text}`,
  );
}

function converted(files: Record<string, string>, to: Spelling): Record<string, string> {
  const { rewrites } = convert(manifestsInMemory(files), Object.keys(files), to);
  return Object.fromEntries(
    Object.entries(files).map(([file, text]) => {
      const rewrite = rewrites.find(({ from }) => from === file);
      return rewrite ? [rewrite.to, rewrite.text.trimEnd()] : [file, text];
    }),
  );
}
