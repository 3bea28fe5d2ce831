import { entriesOf, excerptOf, itemsOf, nameOf, textOf, type Form } from "../syntax/form.js";
import { nearMiss, suggesting } from "../syntax/near-miss.js";
import type { Report } from "../syntax/problem.js";
import { isEdn } from "../syntax/spelling.js";
import { printKey } from "../syntax/words.js";
import type { Shape } from "./grammar.js";
import type { Mention } from "./workflow.js";

// Each reader here takes nil for "not given", and reports a form of the wrong shape.

/** What is written under each key that the grammar gives this map. */
export type Fields<Of extends { fields: object }> = Partial<Record<keyof Of["fields"], Form>>;

/** A map's values by key. A misspelt key is read as the one meant, so no other finding follows. */
export function readFields<Key extends string>(
  form: Form | undefined,
  shape: { readonly fields: Record<Key, Shape> },
  report: Report,
): Partial<Record<Key, Form>> {
  const keys = Object.keys(shape.fields);
  const fields: Partial<Record<Key, Form>> = {};
  const isKey = (name?: string): name is Key => name !== undefined && keys.includes(name);
  const pairs = readTable(form, report);
  for (const { name, span, value } of pairs) {
    if (isKey(name)) {
      if (value.kind !== "nil") fields[name] = value;
      continue;
    }
    // A key with a namespace belongs to some other tool, and so do these two in YAML and JSON.
    if (name.includes("/") || (!isEdn(span) && /^(x-|\$schema$)/.test(name))) continue;
    const unused = keys.filter((key) => !pairs.some((pair) => pair.name === key));
    const meant = nearMiss(name, unused);
    const listing = ` The keys here are ${keys.map(printKey).join(", ")}.`;
    const code = meant === undefined ? "unknown-key" : "misspelt-key";
    report({ code, span, ...suggesting(`${printKey(name)} means nothing here.`, meant, listing) });
    if (isKey(meant) && value.kind !== "nil") fields[meant] = value;
  }
  return fields;
}

export interface Row extends Mention {
  readonly value: Form;
}

/** A map from names to forms. */
export function readTable(form: Form | undefined, report: Report): Row[] {
  if (!isGiven(form)) return [];
  if (form.kind !== "map") refuse(form, "a map", report);
  const rows: Row[] = [];
  for (const { key, value } of entriesOf(form)) {
    const name = nameOf(key);
    if (name === undefined) refuse(key, "a keyword", report);
    else rows.push({ name, span: key, value });
  }
  return rows;
}

export function readList(form: Form | undefined, report: Report): readonly Form[] {
  const items = itemsOf(form);
  if (isGiven(form) && !items) refuse(form, isEdn(form) ? "a vector" : "a list", report);
  return items ?? [];
}

export function readMention(form: Form | undefined, report: Report): Mention | undefined {
  if (!isGiven(form)) return undefined;
  const name = nameOf(form);
  if (name) return { name, span: form };
  refuse(form, "a name", report);
  return undefined;
}

/** A command takes an id with or without a colon, and a terminal shows no control character. */
const UNTYPABLE = /^:|[\p{Cc}\p{Cs}\u2028\u2029]/u;

/** The id of a cell or a workflow. One that is reported is still given, so no other finding follows. */
export function readId(form: Form | undefined, report: Report): Mention | undefined {
  const id = readMention(form, report);
  if (id && UNTYPABLE.test(id.name)) {
    const message = `An id is typed in commands, so it cannot start with a colon, or hold a line break or a control character. Rename ${JSON.stringify(id.name)}.`;
    report({ code: "bad-value", span: id.span, message });
  }
  return id;
}

export function readMentions(form: Form | undefined, report: Report): Mention[] {
  return readList(form, report).flatMap((item) => readMention(item, report) ?? []);
}

/** The application supplies functions by name. One written in place is known by its text. */
export function readFunction(form: Form | undefined): Mention | undefined {
  return isGiven(form) ? { name: nameOf(form) ?? textOf(form), span: form } : undefined;
}

export function readString(form: Form | undefined, report: Report): string | undefined {
  if (!isGiven(form)) return undefined;
  if (form.kind === "string") return form.value;
  refuse(form, "a string", report);
  return undefined;
}

export function readAmount(form: Form | undefined, report: Report, least = 0): number | undefined {
  if (!isGiven(form)) return undefined;
  const isNumber = form.kind === "int" || form.kind === "double";
  if (isNumber && form.value >= least && Number.isFinite(form.value)) return form.value;
  refuse(form, `a number, ${least} or more`, report);
  return undefined;
}

export function readCount(form: Form | undefined, report: Report): number | undefined {
  if (!isGiven(form)) return undefined;
  if (form.kind === "int" && form.value >= 1) return form.value;
  refuse(form, "a whole number, 1 or more", report);
  return undefined;
}

export function readChoice<Choice extends string>(
  form: Form | undefined,
  { choices }: { readonly choices: readonly Choice[] },
  report: Report,
): Choice | undefined {
  if (!isGiven(form)) return undefined;
  const choice = choices.find((name) => name === nameOf(form));
  if (choice) return choice;
  const sentence = `Expected one of ${choices.map(printKey).join(", ")}, but found ${excerptOf(form)}.`;
  report({
    code: "bad-value",
    span: form,
    ...suggesting(sentence, nearMiss(nameOf(form) ?? "", choices)),
  });
  return undefined;
}

/** Reports a key that the map must have, and lacks. */
export function need<Key extends string>(
  form: Form,
  fields: Partial<Record<Key, Form>>,
  key: NoInfer<Key>,
  report: Report,
): Form | undefined {
  if (!fields[key] && (form.kind === "map" || form.kind === "nil")) {
    // A map in YAML may have no brace to point at.
    const brace = { source: form.source, start: form.start, end: form.start + 1 };
    const first = entriesOf(form)[0]?.key;
    const span = first?.start === form.start ? first : brace;
    report({ code: "bad-value", span, message: `This needs ${printKey(key)}.` });
  }
  return fields[key];
}

export function refuse(form: Form, expected: string, report: Report): void {
  const message = `Expected ${expected}, but found ${excerptOf(form)}.`;
  report({ code: "bad-value", span: form, message });
}

function isGiven(form: Form | undefined): form is Form {
  return form !== undefined && form.kind !== "nil";
}
