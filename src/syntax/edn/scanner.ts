export type Token =
  | "open"
  | "close"
  | "word"
  | "string"
  | "unclosed-string"
  /** Applies to the form after it: a tag, `#_`, a quote or metadata. */
  | "prefix"
  | "curly-string"
  | "conflict-marker"
  | "fence"
  | "end";

const SPACE = 1;
const DELIMITER = 2;
const ASCII = new Uint8Array(128);
for (const character of " \t\n\r\f\v,") ASCII[character.charCodeAt(0)] = SPACE;
for (const character of '()[]{}";\\') ASCII[character.charCodeAt(0)] = DELIMITER;

function classOf(code: number): number | undefined {
  if (code < 128) return ASCII[code];
  return /\s/.test(String.fromCharCode(code)) ? SPACE : 0;
}

/** Cuts EDN into tokens. The last one lies between `start` and `end`. */
export class Scanner {
  start = 0;
  end = 0;

  /** `cutAt` is the start of a string that is known to lack its closing quote. */
  constructor(
    private readonly text: string,
    private readonly cutAt = -1,
  ) {}

  next(): Token {
    const { text } = this;
    const start = (this.start = this.skipSpace(this.end));
    if (start >= text.length) return this.take("end", text.length);
    switch (text[start]) {
      case "(":
      case "[":
      case "{":
        return this.take("open", start + 1);
      case ")":
      case "]":
      case "}":
        return this.take("close", start + 1);
      case '"':
        return this.string(start + 1);
      case "#":
        return this.hash(start);
      case "\\":
        return this.take("word", this.wordEnd(Math.min(start + 2, text.length)));
      case "`":
        if (text.startsWith("```", start)) return this.take("fence", this.lineEnd(start));
        return this.take("prefix", start + 1);
      case "'":
      case "@":
      case "^":
      case "~":
        return this.take("prefix", start + 1);
      case "“":
      case "”":
      case "„":
      case "‘":
        return this.take("curly-string", this.matchEnd(/.[^“”’"\r\n]*[“”’"]?/y, start));
      case "<":
      case "=":
      case ">":
      case "|":
        if (this.isConflictMarker(start)) return this.conflictMarker(start);
    }
    return this.take("word", this.wordEnd(start + 1));
  }

  /** Where the next token starts, at or after this offset. */
  skipSpace(from: number): number {
    const { text } = this;
    let at = from;
    while (at < text.length) {
      if (classOf(text.charCodeAt(at)) === SPACE) at++;
      else if (text[at] === ";") at = this.lineEnd(at);
      else break;
    }
    return at;
  }

  private take(token: Token, end: number): Token {
    this.end = end;
    return token;
  }

  private hash(start: number): Token {
    const second = this.text[start + 1];
    if (second === "{" || second === "(") return this.take("open", start + 2);
    if (second === '"') return this.string(start + 2);
    if (second === "_" || second === "'") return this.take("prefix", start + 2);
    const end = this.wordEnd(start + 1);
    return this.take(second !== undefined && /[\p{L}:]/u.test(second) ? "prefix" : "word", end);
  }

  private string(from: number): Token {
    const { text } = this;
    if (this.start !== this.cutAt) {
      for (let at = from; at < text.length; at++) {
        if (text[at] === '"') return this.take("string", at + 1);
        if (text[at] === "\\") at++;
      }
    }
    // The brackets that end the line were most likely meant to stand outside the string.
    let end = this.lineEnd(from);
    while (end > from && " )]}".includes(text.charAt(end - 1))) end--;
    return this.take("unclosed-string", end);
  }

  private isConflictMarker(start: number): boolean {
    const startsLine = start === 0 || "\r\n".includes(this.text.charAt(start - 1));
    return startsLine && /^([<=>|])\1{6}(\s|$)/.test(this.text.slice(start, start + 8));
  }

  /** Our side of a conflict is read; the marker after it swallows the other side. */
  private conflictMarker(start: number): Token {
    const last = "=|".includes(this.text.charAt(start))
      ? this.text.indexOf(">>>>>>>", start)
      : start;
    return this.take("conflict-marker", last < 0 ? this.text.length : this.lineEnd(last));
  }

  private wordEnd(from: number): number {
    let at = from;
    while (at < this.text.length && classOf(this.text.charCodeAt(at)) === 0) at++;
    return at;
  }

  private lineEnd(from: number): number {
    return this.matchEnd(/[^\r\n]*/y, from);
  }

  private matchEnd(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex : from + 1;
  }
}
