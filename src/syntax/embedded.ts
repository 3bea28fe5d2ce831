import * as babel from "@babel/parser";
import type { Expression, Node, TSType } from "@babel/types";
import { textOf, type TextForm } from "./form.js";
import { LIMITS } from "./limits.js";
import type { Span } from "./source.js";

/** JavaScript or TypeScript that stands in a string of a manifest. It is parsed, and never run. */
export type Embedded<Root> =
  | {
      readonly root: Root;
      readonly spanOf: (node: Node) => Span;
      readonly textOf: (node: Node) => string;
    }
  | { readonly root?: undefined; readonly span: Span; readonly fault: string };

export function parseExpression(form: TextForm): Embedded<Expression> {
  return parse(form, "", (text) => babel.parseExpression(text, { attachComment: false }));
}

export function parseType(form: TextForm): Embedded<TSType> {
  return parse(form, "type T = ", (text) => {
    const { program } = babel.parse(text, {
      plugins: ["typescript"],
      attachComment: false,
    });
    const [alias, extra] = program.body;
    if (alias?.type === "TSTypeAliasDeclaration" && !extra) return alias.typeAnnotation;
    throw Object.assign(new SyntaxError("Unexpected text"), { pos: extra?.start });
  });
}

function parse<Root>(form: TextForm, lead: string, read: (text: string) => Root): Embedded<Root> {
  const text = lead + form.value;
  if (depthOf(form.value) > LIMITS.embeddedNesting) return { span: form, fault: TOO_DEEP };
  let offsets: ((index: number) => number) | undefined;
  const between = (start: number, end: number): Span => {
    offsets ??= offsetsIn(form);
    const { source } = form;
    return { source, start: offsets(start - lead.length), end: offsets(end - 1 - lead.length) + 1 };
  };
  try {
    return {
      root: read(text),
      spanOf: ({ start, end }) => between(start ?? 0, end ?? 0),
      textOf: ({ start, end }) => text.slice(start ?? 0, end ?? 0),
    };
  } catch (error) {
    if (!(error instanceof SyntaxError)) return { span: form, fault: TOO_DEEP };
    const at = "pos" in error && typeof error.pos === "number" ? error.pos : Infinity;
    if (at >= text.length) return { span: form, fault: "it ends too early" };
    return { span: between(at, at + 1), fault: `${JSON.stringify(text[at])} is not expected here` };
  }
}

const TOO_DEEP = `it is nested more than ${LIMITS.embeddedNesting} deep`;

function depthOf(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const [mark] of text.matchAll(/"(?:[^"\\]|\\.)*"?|[()[\]{}]/g)) {
    if ("([{".includes(mark)) deepest = Math.max(deepest, ++depth);
    else if (")]}".includes(mark)) depth--;
  }
  return deepest;
}

/** Where each character of a string's value is written, past quotes, escapes and folded lines. */
export function offsetsIn(form: TextForm): (index: number) => number {
  const { value, start } = form;
  const written = textOf(form);
  const [opening = ""] = /^(["']|[|>].*)/.exec(written) ?? [];
  if (written.startsWith(value, opening.length)) return (index) => start + opening.length + index;
  const offsets: number[] = [];
  let at = opening.length;
  for (const character of value.split("")) {
    const isSpace = /\s/.test(character);
    while (!isSpace && /\s/.test(written.charAt(at))) at++;
    offsets.push(start + Math.min(at, written.length - 1));
    if (opening === '"' && written[at] === "\\") at += written[at + 1] === "u" ? 6 : 2;
    else if (opening === "'" && character === "'") at += 2;
    else if (!isSpace) at++;
  }
  return (index) => offsets[index] ?? start;
}
