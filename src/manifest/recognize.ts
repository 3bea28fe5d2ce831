import { spellingOf } from "../syntax/spelling.js";

/** Matches this key in YAML or JSON, in any quotes or none. */
const key = (names: string): RegExp => new RegExp(`(?<![\\w-])(?:${names})["'“”’]?[ \\t]*:`);

const CELLS = key("cells");
const START = key("start|entry");
const ROUTES = key("edges|pipeline");
const FRAGMENTS = key("fragments");
const EXITS = key("exits");
/** At the top of a file: in YAML at the margin, and in JSON as its first key or one level in. */
const NAMES =
  /^(?:(?:- |[[{\s]{0,12}[[{]\s{0,12})?["']?(?:samples|schemas)["']?|(?: {1,4}|\t|\{"[^{}[\]\n]{0,300})"(?:samples|schemas)")[ \t]*:/m;
const CONTRACT = [key("id"), key("schema|transitions|requires"), key("input|output|doc")];
const OTHER_TOOL = /^["']?(?:jobs|apiVersion|openapi|asyncapi|swagger|nbformat)["']?[ \t]*:/m;

/**
 * Whether a file may be ours. Folders named workflows and contracts hold other tools' YAML and JSON
 * too. This goes by the words alone, so it needs no parser and works on a file that is broken.
 */
export function mayBeManifest(file: string, text: string): boolean {
  if (spellingOf(file) === "edn") return true;
  if (OTHER_TOOL.test(text) || text.includes('"mycelium/source-types"')) return false;
  const has = (pattern: RegExp): boolean => pattern.test(text);
  const signs = [CELLS, START, ROUTES].filter(has).length;
  return (
    signs >= 2 ||
    /^cells[ \t]*:/m.test(text) ||
    has(NAMES) ||
    [FRAGMENTS, EXITS].every(has) ||
    CONTRACT.every(has)
  );
}
