// `$from`: a schema that is taken from the project's own code.
import { entriesOf, fieldOf, itemsOf, textOf, type Form, type MapForm } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { UNREADABLE, type Scope } from "./malli/registry.js";
import { partsWithin } from "./parts.js";
import { refuseSchema } from "./refuse.js";
import type { Origin, Schema } from "./schema.js";

export const FROM = "$from";

/** `src/tasks.ts#newTask`, or `src/tasks.ts#newTask.input` for what a validator takes. */
export interface Reference {
  /** A file from the project's root, or a package. */
  readonly module: string;
  readonly name: string;
  readonly side: "input" | "output";
}

export function parseReference(text: string): Reference | undefined {
  const [, module, name, side] = /^([^\0\n]+)#([\p{ID_Continue}$]+)(\.input)?$/u.exec(text) ?? [];
  return module && name ? { module, name, side: side ? "input" : "output" } : undefined;
}

export function referenceOf({ reference, file, name }: Origin): string {
  return reference ?? `${file}#${name}`;
}

/** A map that has the key `$from`. */
export function readFrom(form: MapForm, scope: Scope): Schema {
  const written = fieldOf(form, FROM) ?? form;
  if (form.entries.length > 1) {
    const message = `${FROM} stands alone in its map. To add keys, name it under schemas, and merge.`;
    return refuseSchema(form, message, scope);
  }
  return schemaFrom(written.kind === "string" ? written.value : "", written, scope);
}

export function schemaFrom(reference: string, span: Span, scope: Scope): Schema {
  if (!parseReference(reference)) {
    const message = `${FROM} names a file and one of its exports, as in "src/tasks.ts#Task".`;
    return refuseSchema(span, message, scope);
  }
  const found = scope.sourceType?.(reference) ?? `${reference} has not been read from the code yet`;
  if (typeof found !== "string") return found;
  scope.report({ code: "unread-type", span, message: `${found}. Run "mycelium types".` });
  return UNREADABLE;
}

export interface FromUse {
  readonly reference: string;
  readonly span: Span;
}

/** Each `$from` and each `From<"…">` in a file. */
export function fromUsesIn(root: Form | undefined): FromUse[] {
  if (!root || !mayUseFrom(root.source.text)) return [];
  const uses: FromUse[] = [];
  const forms = new Set([root]);
  for (const form of forms) {
    for (const part of itemsOf(form) ?? entriesOf(form).map(({ value }) => value)) forms.add(part);
    const written = fieldOf(form, FROM);
    if (written?.kind === "string") uses.push({ reference: written.value, span: written });
    if (form.kind !== "string") continue;
    for (const [, , reference = ""] of form.value.matchAll(/\bFrom\s*<\s*(["'])(.*?)\1/g)) {
      const at = textOf(form).indexOf(reference);
      const start = form.start + at;
      const span = at < 0 ? form : { source: form.source, start, end: start + reference.length };
      uses.push({ reference, span });
    }
  }
  return uses.filter(({ reference }) => parseReference(reference));
}

export function mayUseFrom(text: string): boolean {
  return /\$from|\bFrom\s*</.test(text);
}

/** The schema under one key of a type that the project exports. */
export interface Member {
  readonly origin: Origin;
  readonly key: string;
}

/** By identity, so that a key keeps its original type wherever a contract or a merge takes it. */
export const MEMBERS = new WeakMap<Schema, Member>();

/** The project's types that a schema uses, whole or by their keys. */
export function originsIn(schema: Schema): Origin[] {
  const origins = [...partsWithin(schema)].map(
    (part) => MEMBERS.get(part)?.origin ?? (part.kind === "ref" ? part.origin : undefined),
  );
  return [...new Set(origins)].filter((origin) => origin !== undefined);
}
