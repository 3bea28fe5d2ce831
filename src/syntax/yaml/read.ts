import {
  Composer,
  isAlias,
  isMap,
  isScalar,
  Lexer,
  Parser,
  type Alias,
  type ParsedNode,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import { excerptOf, textOf, type Form, type Tree } from "../form.js";
import { LIMITS } from "../limits.js";
import { distinctPairs, type NamedPair } from "../pairs.js";
import type { Problem } from "../problem.js";
import type { Source, Span } from "../source.js";
import { CURLY_QUOTES, strayTextIn } from "../stray-text.js";

/** Reads one YAML 1.2 document, with anchors and merge keys. It recovers, and never throws. */
export function readYaml(source: Source): Tree {
  const parser = new Parser();
  const tokens = [];
  // The package knows no line that ends in a carriage return alone.
  for (const lexeme of new Lexer().lex(source.text.replace(/\r(?!\n)/g, "\n"))) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length <= LIMITS.nesting + 2) continue;
    const span = { source, start: parser.offset - 1, end: parser.offset };
    return { problems: [{ code: "limit", span, message: TOO_DEEP }], complete: false };
  }
  tokens.push(...parser.end());
  // Our own search for repeated keys takes linear time, and names both places.
  const composer = new Composer({ schema: "core", uniqueKeys: false, resolveKnownTags: false });
  const documents = [...composer.compose(tokens, true, source.text.length)];
  const [first, second] = documents.filter(({ contents }) => !isBlank(contents));

  const reader = new Reader(source);
  const root = first?.contents ? reader.formOf(first.contents) : undefined;
  if (second) {
    const message = "A second YAML document starts here. A file holds one manifest: split it.";
    reader.fail("syntax", { source, start: second.range[0], end: second.range[0] + 3 }, message);
  }
  const [error] = documents
    .flatMap(({ errors, warnings }) => [...errors, ...warnings.filter(isAboutTag)])
    .sort((a, b) => a.pos[0] - b.pos[0]);
  const fault = error ? problemOf(error, source) : reader.cause;
  const cause = fault && (strayTextIn(source) ?? fault);
  if (!cause) return { root, problems: reader.problems, complete: true };
  return { root: cause.code === "limit" ? undefined : root, problems: [cause], complete: false };
}

function isBlank(node: ParsedNode | null): boolean {
  return !node || node.range[0] === node.range[1];
}

function isAboutTag({ code }: { code: string }): boolean {
  return code === "TAG_RESOLVE_FAILED";
}

/** An anchored form, and how much an alias of it stands for. */
interface Anchored {
  readonly form: Form;
  readonly size: number;
  readonly height: number;
}

class Reader {
  readonly problems: Problem[] = [];
  cause?: Problem;
  private readonly anchors = new Map<string, Anchored>();
  /** The characters read so far, and those of them that aliases stood for. */
  private size = 0;
  private aliased = 0;
  private depth = 0;
  private deepest = 0;

  constructor(private readonly source: Source) {}

  formOf(node: ParsedNode): Form {
    if (isAlias(node)) return this.aliasOf(node);
    const { size, deepest } = this;
    // Until it is read, an alias of this name would stand for what contains it.
    if (node.anchor) this.anchors.delete(node.anchor);
    this.deepest = ++this.depth;
    const form = this.contentOf(node);
    const height = this.deepest - --this.depth;
    this.deepest = Math.max(deepest, this.deepest);
    this.size += 1 + (form.kind === "string" ? form.value.length : 0);
    if (node.anchor) this.anchors.set(node.anchor, { form, size: this.size - size, height });
    return form;
  }

  fail(code: "syntax" | "limit", span: Span, message: string): Form {
    this.cause ??= { code, span, message };
    return { kind: "nil", ...span };
  }

  private contentOf(node: Exclude<ParsedNode, Alias.Parsed>): Form {
    if (isScalar(node)) return this.scalarOf(node);
    const span = this.spanOf(node);
    if (isMap(node)) return { kind: "map", ...span, entries: this.pairsOf(node) };
    return { kind: "vector", ...span, items: node.items.map((item) => this.formOf(item)) };
  }

  private aliasOf(alias: Alias.Parsed): Form {
    const span = this.spanOf(alias);
    const anchored = this.anchors.get(alias.source);
    if (!anchored) {
      const message = `No anchor &${alias.source} ends before this alias. If this is text, quote it.`;
      return this.fail("syntax", span, message);
    }
    this.size += anchored.size;
    this.aliased += anchored.size;
    if (this.aliased > LIMITS.aliasedCharacters) {
      const message = `Aliases stand for more than ${LIMITS.aliasedCharacters} characters by here. Name what they share under schemas.`;
      return this.fail("limit", span, message);
    }
    if (this.depth + anchored.height > LIMITS.nesting) return this.fail("limit", span, TOO_DEEP);
    this.deepest = Math.max(this.deepest, this.depth + anchored.height);
    return anchored.form;
  }

  private scalarOf(node: Scalar.Parsed): Form {
    const span = this.spanOf(node);
    const { value, source: written } = node;
    if (typeof value === "boolean") return { kind: "boolean", ...span, value };
    if (typeof value === "number") {
      const isWhole = /^[-+]?(\d+|0[xo][\da-f]+)$/i.test(written);
      return { kind: isWhole ? "int" : "double", ...span, value };
    }
    if (typeof value !== "string") return { kind: "nil", ...span };
    if (node.type === "PLAIN" && /^[“„‘][^“”‘’]*[”“’]$/.test(value)) {
      this.fail("syntax", span, CURLY_QUOTES);
    }
    return { kind: "string", ...span, value };
  }

  private pairsOf(map: YAMLMap.Parsed): NamedPair[] {
    const own: NamedPair[] = [];
    const merged: NamedPair[] = [];
    for (const pair of map.items) {
      const written = this.formOf(pair.key);
      const { source, start, end } = written;
      const value: Form = pair.value
        ? this.formOf(pair.value)
        : { kind: "nil", source, start, end };
      if (textOf(written) === "<<") this.merge(value, merged);
      else if (written.kind === "map" || written.kind === "vector") {
        this.fail("syntax", written, `A key is a name, and ${excerptOf(written)} is not.`);
      } else {
        // A label such as 404 or true is a name like any other.
        const name = written.kind === "string" ? written.value : textOf(written);
        // A value that is left out has no text to point at.
        const placed = value.start === value.end ? { ...value, start, end } : value;
        own.push({ key: { kind: "string", source, start, end, value: name }, value: placed });
      }
    }
    const distinct = distinctPairs(own, (problem) => this.problems.push(problem));
    if (merged.length === 0) return distinct;
    const pairs = new Map<string, NamedPair>();
    for (const pair of merged) if (!pairs.has(pair.key.value)) pairs.set(pair.key.value, pair);
    for (const pair of distinct) pairs.set(pair.key.value, pair);
    return [...pairs.values()];
  }

  private merge(form: Form, into: NamedPair[]): void {
    for (const part of form.kind === "vector" ? form.items : [form]) {
      if (part.kind !== "map") this.fail("syntax", part, "<< merges a map, or a list of maps.");
      for (const { key, value } of part.kind === "map" ? part.entries : []) {
        if (key.kind === "string") into.push({ key, value });
      }
    }
  }

  /** A block runs on to the next line, which is no part of it. */
  private spanOf({ range: [start, valueEnd] }: ParsedNode): Span {
    let end = valueEnd;
    while (end > start && " \t\r\n".includes(this.source.text.charAt(end - 1))) end--;
    return { source: this.source, start, end };
  }
}

const TOO_DEEP = `Values are nested more than ${LIMITS.nesting} deep here.`;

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
