import type { Spelling } from "../syntax/spelling.js";
import { pageOfManual } from "../system/manual.js";

/** The sections that are about the tools, and not about what a manifest may say. */
const ASIDES =
  /^## (Limits|Converting|In the editor|Files|Replies|Who answers|Testing|By hand|The history)\s*$/m;
/** YAML and JSON have their own of these. */
const OF_EDN_ALONE = /^## (Schemas|Predicates)\s*$/m;

/** The manual's own account of the language, for a project with these spellings. */
export function languageIn(spellings: ReadonlySet<Spelling>): string {
  const hasOthers = spellings.has("yaml") || spellings.has("json");
  const hasEdn = spellings.has("edn") || !hasOthers;
  const parts = [
    ...partsOf("manifests").filter((part) => hasEdn || !OF_EDN_ALONE.test(part)),
    ...(hasOthers ? partsOf("yaml-and-json") : []),
    ...["prompts", "flows"].flatMap(partsOf),
  ];
  return parts
    .filter((part) => !ASIDES.test(part))
    .join("")
    .replace(/ \(help [\w-]+\)/g, "");
}

function partsOf(topic: string): string[] {
  const page = pageOfManual(topic);
  if (page === undefined) throw new Error(`docs/${topic}.md is missing: install Mycelium again.`);
  return `${page}\n`.split(/^(?=## )/m);
}
