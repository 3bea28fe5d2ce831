import type { Problem } from "./problem.js";
import type { Span } from "./source.js";

/** A piece of a manifest as it is written. Every form is its own span. */
export type Form = Atom | SequenceForm | MapForm | TaggedForm;

export type Atom =
  | (Span & { readonly kind: "nil" })
  | (Span & { readonly kind: "boolean"; readonly value: boolean })
  | (Span & { readonly kind: "int" | "double"; readonly value: number })
  | TextForm;

/** A keyword's value lacks its colon, and a regex's is its source. */
export interface TextForm extends Span {
  readonly kind: "string" | "keyword" | "symbol" | "character" | "regex";
  readonly value: string;
}

/** A `lambda` is `#(…)`. */
export interface SequenceForm extends Span {
  readonly kind: "list" | "vector" | "set" | "lambda";
  readonly items: readonly Form[];
}

export interface MapForm extends Span {
  readonly kind: "map";
  readonly entries: readonly Pair[];
}

export interface Pair {
  readonly key: Form;
  readonly value: Form;
}

export interface TaggedForm extends Span {
  readonly kind: "tagged";
  readonly tag: string;
  readonly form: Form;
}

export interface Tree {
  /** As much as could be read; absent where the text holds no form. */
  readonly root?: Form;
  /** Where the tree is not complete, exactly one: the cause. */
  readonly problems: readonly Problem[];
  readonly complete: boolean;
}

export function textOf({ source, start, end }: Span): string {
  return source.text.slice(start, end);
}

/** The name that a keyword, a string or a symbol spells. */
export function nameOf(form: Form | undefined): string | undefined {
  const isName = form?.kind === "keyword" || form?.kind === "string" || form?.kind === "symbol";
  return isName ? form.value : undefined;
}

export function itemsOf(form: Form | undefined): readonly Form[] | undefined {
  return form && "items" in form && form.kind !== "lambda" ? form.items : undefined;
}

export function entriesOf(form: Form | undefined): readonly Pair[] {
  return form?.kind === "map" ? form.entries : [];
}

export function fieldOf(form: Form | undefined, name: string): Form | undefined {
  return entriesOf(form).find(({ key }) => nameOf(key) === name)?.value;
}

/** The form's text, cut short enough for a message. */
export function excerptOf({ source, start, end }: Span): string {
  const text = source.text.slice(start, Math.min(end, start + 200)).replace(/\s+/g, " ");
  return text.length > 40 ? `${text.slice(0, 39)}…` : text;
}

/** A name without its colon or quotes. The whole span, where escapes hide the name. */
export function wordIn(span: Span, name: string): Span {
  const at = textOf(span).lastIndexOf(name);
  const start = span.start + at;
  return at < 0 ? span : { source: span.source, start, end: start + name.length };
}
