import {
  Composer,
  isAlias,
  isMap,
  isScalar,
  Lexer,
  Parser,
  type ParsedNode,
  type YAMLError,
} from "yaml";
import { LIMITS } from "../limits.js";
import type { Problem } from "../problem.js";
import type { Source } from "../source.js";
import type { YamlNode } from "./node.js";

export const TOO_DEEP = `Values are nested more than ${LIMITS.nesting} deep here.`;

export interface Recovered {
  readonly root?: YamlNode;
  readonly fault?: Problem;
  /** Where a second document starts. */
  readonly second?: number;
}

/** As much of the first document as can be made out, and the first fault. */
export function recoverYaml(source: Source): Recovered {
  const parser = new Parser();
  const tokens = [];
  // The package knows no line that ends in a carriage return alone.
  for (const lexeme of new Lexer().lex(source.text.replace(/\r(?!\n)/g, "\n"))) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length <= LIMITS.nesting + 2) continue;
    const span = { source, start: parser.offset - 1, end: parser.offset };
    return { fault: { code: "limit", span, message: TOO_DEEP } };
  }
  tokens.push(...parser.end());
  // Our own search for repeated keys takes linear time, and names both places.
  const composer = new Composer({ schema: "core", uniqueKeys: false, resolveKnownTags: false });
  const documents = [...composer.compose(tokens, true, source.text.length)];
  const [first, second] = documents.filter(({ contents }) => !isBlank(contents));
  const [error] = documents
    .flatMap(({ errors, warnings }) => [...errors, ...warnings.filter(isAboutTag)])
    .sort((a, b) => a.pos[0] - b.pos[0]);
  return {
    root: first?.contents ? nodeOf(first.contents) : undefined,
    fault: error && problemOf(error, source),
    second: second?.range[0],
  };
}

function nodeOf(node: ParsedNode): YamlNode {
  const [start, end] = node.range;
  if (isAlias(node)) return { kind: "alias", start, end, name: node.source };
  const place = { start, end, anchor: node.anchor };
  if (isScalar(node))
    return { kind: "scalar", ...place, value: node.value, isPlain: node.type === "PLAIN" };
  if (!isMap(node)) return { kind: "list", ...place, items: node.items.map(nodeOf) };
  const pairs = node.items.map(({ key, value }) => {
    return { key: nodeOf(key), value: value ? nodeOf(value) : undefined };
  });
  return { kind: "map", ...place, pairs };
}

function isBlank(node: ParsedNode | null): boolean {
  return !node || node.range[0] === node.range[1];
}

function isAboutTag({ code }: { code: string }): boolean {
  return code === "TAG_RESOLVE_FAILED";
}

const WHOLE = "Put the whole value in single quotes";

/** Where TypeScript and JavaScript look like YAML's own syntax. Each is tried on the line at fault. */
const COLLISIONS = [
  [/([:-]\s+|[[,]\s*)!/, `YAML reads a leading ! as a tag. ${WHOLE}.`],
  [/[:-]\s+["'][^"']*["']\s*(\||in\s|[!=]==)/, `YAML ends a value at its closing quote. ${WHOLE}.`],
  [/[{[].*\w\[\]/, `Between braces, YAML reads [] as a list. ${WHOLE}, or write Array<T>.`],
  [/[:-]\s+\[.*\]\./, `YAML reads a leading [ as a list. ${WHOLE}.`],
  [/^[^{[]*:\s+\w.*:\s/, `YAML reads a colon and a space as the end of a key. ${WHOLE}.`],
] as const;

/** The parser's complaint, with the likely cause where the line shows one. */
function problemOf({ code, pos: [from, to], message }: YAMLError, source: Source): Problem {
  const { text } = source;
  const start = Math.max(0, Math.min(from, text.trimEnd().length - 1));
  const [rest = ""] = /^.*/.exec(text.slice(start, start + 500)) ?? [];
  const span = { source, start, end: Math.max(start + 1, Math.min(to, start + rest.length)) };
  if (code === "RESOURCE_EXHAUSTION") return { code: "limit", span, message: TOO_DEEP };
  if (code === "TAB_AS_INDENT") {
    return { code: "syntax", span, message: "YAML indents with spaces, and this is a tab." };
  }
  const lineStart = Math.max(text.lastIndexOf("\n", start) + 1, start - 200);
  const line = text.slice(lineStart, start) + rest.slice(0, 200);
  const cause = COLLISIONS.find(([pattern]) => pattern.test(line))?.[1];
  return { code: "syntax", span, message: cause ?? `This is not YAML. ${message}.` };
}
