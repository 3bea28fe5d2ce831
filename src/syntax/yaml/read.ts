import { excerptOf, textOf, type Form, type Tree } from "../form.js";
import { LIMITS } from "../limits.js";
import { distinctPairs, type NamedPair } from "../pairs.js";
import type { Problem } from "../problem.js";
import type { Source, Span } from "../source.js";
import { CURLY_QUOTES, strayTextIn } from "../stray-text.js";
import type { YamlNode, YamlPair } from "./node.js";
import { parseYaml } from "./parse.js";
import { recoverYaml, TOO_DEEP, type Recovered } from "./recover.js";

/** Reads one YAML 1.2 document, with anchors and merge keys. It recovers, and never throws. */
export function readYaml(source: Source): Tree {
  const root = parseYaml(source.text);
  return treeOf(source, root ? { root } : recoverYaml(source));
}

export function treeOf(source: Source, parsed: Recovered): Tree {
  const reader = new Reader(source);
  const root = parsed.root && reader.formOf(parsed.root);
  if (parsed.second !== undefined) {
    const message = "A second YAML document starts here. A file holds one manifest: split it.";
    reader.fail("syntax", { source, start: parsed.second, end: parsed.second + 3 }, message);
  }
  const fault = parsed.fault ?? reader.cause;
  const cause = fault && (strayTextIn(source) ?? fault);
  if (!cause) return { root, problems: reader.problems, complete: true };
  return { root: cause.code === "limit" ? undefined : root, problems: [cause], complete: false };
}

type NodeOf<Kind extends YamlNode["kind"]> = Extract<YamlNode, { kind: Kind }>;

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

  formOf(node: YamlNode): Form {
    if (node.kind === "alias") return this.aliasOf(node);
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

  private contentOf(node: NodeOf<"scalar" | "list" | "map">): Form {
    if (node.kind === "scalar") return this.scalarOf(node);
    const { source, start, end } = this.spanOf(node);
    if (node.kind === "map")
      return { kind: "map", source, start, end, entries: this.pairsOf(node.pairs) };
    const items = node.items.map((item) => this.formOf(item));
    return { kind: "vector", source, start, end, items };
  }

  private aliasOf(alias: NodeOf<"alias">): Form {
    const span = this.spanOf(alias);
    const anchored = this.anchors.get(alias.name);
    if (!anchored) {
      const message = `No anchor &${alias.name} ends before this alias. If this is text, quote it.`;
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

  private scalarOf(node: NodeOf<"scalar">): Form {
    const span = this.spanOf(node);
    const { value } = node;
    if (typeof value === "boolean") return { kind: "boolean", ...span, value };
    if (typeof value === "number") {
      const isWhole = /^[-+]?(\d+|0[xo][\da-f]+)$/i.test(
        this.source.text.slice(span.start, span.end),
      );
      return { kind: isWhole ? "int" : "double", ...span, value };
    }
    if (typeof value !== "string") return { kind: "nil", ...span };
    if (node.isPlain && /^[“„‘][^“”‘’]*[”“’]$/.test(value)) {
      this.fail("syntax", span, CURLY_QUOTES);
    }
    return { kind: "string", source: span.source, start: span.start, end: span.end, value };
  }

  private pairsOf(written: readonly YamlPair[]): NamedPair[] {
    const own: NamedPair[] = [];
    const merged: NamedPair[] = [];
    for (const pair of written) {
      const key = this.formOf(pair.key);
      const { source, start, end } = key;
      const given = pair.value && this.formOf(pair.value);
      // A value that is left out has no text to point at.
      const value: Form =
        given && given.end > given.start ? given : { kind: "nil", ...given, source, start, end };
      if (textOf(key) === "<<") this.merge(value, merged);
      else if (key.kind === "map" || key.kind === "vector") {
        this.fail("syntax", key, `A key is a name, and ${excerptOf(key)} is not.`);
      } else {
        // A label such as 404 or true is a name like any other.
        const name = key.kind === "string" ? key.value : textOf(key);
        own.push({ key: { kind: "string", source, start, end, value: name }, value });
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
  private spanOf({ start, end: valueEnd }: YamlNode): Span {
    let end = valueEnd;
    while (end > start && " \t\r\n".includes(this.source.text.charAt(end - 1))) end--;
    return { source: this.source, start, end };
  }
}
