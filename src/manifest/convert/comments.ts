import type { Form } from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import { type Spelling, spellingOf } from "../../syntax/spelling.js";

/** In EDN, a discarded form or metadata runs on to the next form that counts. */
const COMMENT: Record<Spelling, RegExp> = {
  edn: /;+ ?(.*)|((?:#_|\^)[^]*)/g,
  yaml: /#+ ?(.*)/g,
  json: /\/\/+ ?(.*)|\/\*+([^]*?)\*\//g,
};

interface Comment {
  readonly span: Span;
  readonly lines: readonly string[];
}

/** A file's comments, handed out in order to the parts that they stand at. */
export class Comments {
  readonly all: readonly Comment[];
  private taken = 0;

  constructor(private readonly root: Form) {
    this.all = commentsAround(root);
  }

  /** The lines of those that are left, up to this offset. */
  before(offset: number): string[] {
    const first = this.taken;
    while ((this.all[this.taken]?.span.start ?? Infinity) < offset) this.taken++;
    return this.all.slice(first, this.taken).flatMap(({ lines }) => lines);
  }

  /** The same, up to the end of the line that holds this offset. */
  through(offset: number): string[] {
    if (this.taken === this.all.length) return [];
    const lineEnd = /[\r\n]/g;
    lineEnd.lastIndex = offset;
    return this.before(lineEnd.exec(this.root.source.text)?.index ?? Infinity);
  }
}

/** Between two atoms there is nothing but punctuation and comments. */
function commentsAround(root: Form): Comment[] {
  const { source } = root;
  const forms = new Set([root]);
  const atoms: Span[] = [];
  for (const form of forms) {
    if (form.kind === "map") for (const { key, value } of form.entries) forms.add(key).add(value);
    else if ("items" in form) for (const item of form.items) forms.add(item);
    else atoms.push(form);
  }
  const { length } = source.text;
  atoms.sort((a, b) => a.start - b.start).push({ source, start: length, end: length });
  return atoms.flatMap((atom, at) => {
    const from = atoms[at - 1]?.end ?? 0;
    const gap = source.text.slice(from, atom.start);
    return [...gap.matchAll(COMMENT[spellingOf(source.file)])].map((match) => {
      const start = from + match.index;
      const lines = (match[1] ?? match[2]?.trim() ?? "").split(/\r\n?|[\n\u2028\u2029]/);
      return { span: { source, start, end: start + match[0].length }, lines };
    });
  });
}
