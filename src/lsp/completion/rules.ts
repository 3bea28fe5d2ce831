/** What may stand in a cell's rules, in a dispatch, and in the calls of examples. */
import { CompletionItemKind } from "vscode-languageserver";
import {
  alternativesOf,
  namesOfRules,
  sortsOf,
  typesIn,
  type Sort,
  type TypeOf,
} from "../../analysis/expression-types.js";
import { readPredicate } from "../../manifest/clojure/read.js";
import { readJavaScript } from "../../manifest/javascript/read.js";
import {
  everyPartOf,
  isRoot,
  variablesOf,
  type Expression,
  type RuleKind,
  type Variable,
} from "../../manifest/predicate.js";
import type { Cell, CellStep } from "../../manifest/workflow.js";
import { describeSchema } from "../../schema/describe.js";
import type { Entry, Schema } from "../../schema/schema.js";
import { isIdentifier } from "../../schema/short/print.js";
import { toJson } from "../../schema/value.js";
import { fieldOf, nameOf, textOf } from "../../syntax/form.js";
import type { Cursor } from "../cursor.js";
import { formsWithin } from "../edits/forms.js";
import { nameSlotsIn } from "../slots.js";
import { documentsOf } from "../steps.js";
import { MARK, type Gap } from "./gap.js";
import { stepsAt } from "./names.js";
import type { Offer } from "./offer.js";

export function offersInRule(cursor: Cursor, gap: Gap, kind: RuleKind): Offer[] {
  const found = cellAt(cursor, gap);
  if (!found) return [];
  const names = namesOfRules(found.cell, found.step);
  return offersInCode(cursor, gap, { kind, typesOf: (body) => typesIn(body, names) });
}

export function offersInDispatch(cursor: Cursor, gap: Gap, data: Schema): Offer[] {
  const typesOf = (body: Expression): TypeOf => {
    const roots = [DATA, ...everyPartOf(body).filter(isRoot)];
    return typesIn(body, new Map(roots.map((root) => [root, data])));
  };
  return offersInCode(cursor, gap, { typesOf });
}

/** A dispatch has no kind. */
interface Code {
  readonly kind?: RuleKind;
  readonly typesOf: (body: Expression) => TypeOf;
}

/** Stands for the data before a dispatch has named it. */
const DATA: Variable = { kind: "variable", name: "data", slot: -1 };

function offersInCode(cursor: Cursor, gap: Gap, code: Code): Offer[] {
  const { source, start } = gap.word;
  const typed = source.text.slice(start, cursor.offset).replace(/^["']/, "");
  return (gap.spelling === "edn" ? inClojure : inJavaScript)(gap, typed, code);
}

/** The cursor stands as a keyword, so `(:… line)` tells whose keys are meant. */
function inClojure(gap: Gap, typed: string, { kind, typesOf }: Code): Offer[] {
  const { body } = readPredicate(gap.slot.form, kind);
  const typeOf = typesOf(body);
  const holder = holderOfMark(body);
  if (holder) return entriesIn(typeOf(holder)).map((entry) => keyOffer(entry, gap));
  const variables = variablesAtMark(body, kind);
  const keys = variables.flatMap((it) =>
    entriesIn(typeOf(it)).map((entry) => keyOffer(entry, gap)),
  );
  return typed.startsWith(":") || !kind
    ? keys
    : variables.map((it) => variableOffer(it, "", typeOf, gap));
}

/** A word takes in its dots, so each offer begins with the path that was typed. */
function inJavaScript(gap: Gap, typed: string, { kind, typesOf }: Code): Offer[] {
  const lead = /^.*[./?-]/.exec(typed)?.[0] ?? "";
  const [before = "", after = ""] = (nameOf(gap.slot.form) ?? "").split(MARK);
  // A dispatch that is written as a function may call the data anything.
  const [, parameter] = kind ? [] : (/^\s*\(?\s*([\w$]+)\s*\)?\s*=>/.exec(before) ?? []);
  const body = bodyAround(before + lead + MARK, after, kind);
  if (!body) return [];
  const typeOf = typesOf(body);
  const pathOffer = (path: string, entry: Entry): Offer => {
    const { key } = entry;
    const quoted = textOf(gap.slot.form).startsWith('"') ? `'${key}'` : JSON.stringify(key);
    const code = isIdentifier(key) ? path + key : `${path.replace(/(?<!\?)\.$/, "")}[${quoted}]`;
    return { ...keyOffer(entry, gap), label: path + key, text: { code } };
  };
  const holder = holderOfMark(body);
  if (holder) {
    const type = typeOf(holder);
    const members = isRoot(holder) ? [] : sortsOf(type).flatMap((sort) => MEMBERS[sort] ?? []);
    return [
      ...entriesIn(type).map((entry) => pathOffer(lead, entry)),
      ...members.map((name) => ({
        label: lead + name,
        kind: CompletionItemKind.Method,
        text: { code: lead + name },
      })),
    ];
  }
  if (lead.endsWith(".")) return [];
  return variablesAtMark(body, kind).flatMap((variable) => {
    const entries = entriesIn(typeOf(variable));
    if (entries.length === 0) return variableOffer(variable, lead, typeOf, gap);
    const name = (variable === DATA ? parameter : undefined) ?? variable.name;
    return entries.map((entry) => pathOffer(`${lead}${name}.`, entry));
  });
}

const MEMBERS: Partial<Record<Sort, string[]>> = {
  list: ["length", "every", "some", "filter", "map", "includes"],
  string: ["length", "includes", "startsWith", "endsWith"],
};

/** The rule with the mark in it, its brackets closed where it is half-typed. */
function bodyAround(marked: string, after: string, kind?: RuleKind): Expression | undefined {
  const open: string[] = [];
  for (const [mark] of marked.matchAll(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[()[\]]/g)) {
    if (mark === "(" || mark === "[") open.unshift(mark === "(" ? ")" : "]");
    else if (mark === ")" || mark === "]") open.shift();
  }
  const closing = open.join("");
  for (const rest of [after, closing, ` : 0${closing}`]) {
    const text = marked + rest;
    const form = {
      kind: "string",
      value: text,
      source: { file: "", text },
      start: 0,
      end: text.length,
    } as const;
    const body = readJavaScript(form, () => undefined, kind)?.body;
    if (body && hasMark(body)) return body;
  }
  return undefined;
}

function isMark(part: Expression): boolean {
  if (part.kind === "opaque") return part.name === MARK || part.name === `:${MARK}`;
  return part.kind === "get"
    ? toJson(part.key) === MARK
    : part.kind === "literal" && toJson(part.value) === MARK;
}

function hasMark(expression: Expression): boolean {
  return everyPartOf(expression).some(isMark);
}

function holderOfMark(body: Expression): Expression | undefined {
  const mark = everyPartOf(body).find(isMark);
  return mark?.kind === "get" ? mark.from : undefined;
}

/** The innermost first. An index is left out, since the rule need not have named one. */
function variablesAtMark(body: Expression, kind?: RuleKind): Variable[] {
  const items = everyPartOf(body).flatMap((it) =>
    it.kind === "loop" && hasMark(it.body) ? it.item : [],
  );
  return [...items.reverse(), ...(kind ? variablesOf(kind) : [DATA])];
}

export function entriesIn(schema: Schema): Entry[] {
  return alternativesOf(schema).flatMap((it) => (it.kind === "map" ? it.entries : []));
}

function keyOffer({ key, schema, doc }: Entry, { word }: Gap): Offer {
  return { label: key, kind: CompletionItemKind.Field, detail: describeSchema(schema, word), doc };
}

function variableOffer(variable: Variable, lead: string, typeOf: TypeOf, { word }: Gap): Offer {
  const label = lead + variable.name;
  return {
    label,
    kind: CompletionItemKind.Variable,
    detail: describeSchema(typeOf(variable), word),
    text: { code: label },
  };
}

/** The cell's resources, with the methods of theirs that any example in the project calls. */
export function methods(cursor: Cursor, gap: Gap): Offer[] {
  const called = documentsOf(cursor.project)
    .flatMap(nameSlotsIn)
    .flatMap(({ role, name, form }) => {
      const isTyped =
        form.source.file === cursor.file &&
        form.start <= cursor.offset &&
        cursor.offset <= form.end;
      return role === "method" && !isTyped ? name : [];
    });
  return (cellAt(cursor, gap)?.cell.requires ?? []).flatMap(({ name }) => [
    ...called
      .filter((it) => it.startsWith(`${name}.`))
      .map((label) => ({ label, kind: CompletionItemKind.Method })),
    { label: name, kind: CompletionItemKind.Interface },
  ]);
}

function cellAt(cursor: Cursor, gap: Gap): { cell: Cell; step?: CellStep } | undefined {
  for (const { step } of stepsAt(cursor, gap)) {
    if (step.kind === "cell") return { cell: step.cell, step };
  }
  const ids = formsWithin(gap.root, gap.slot.form).map((form) => nameOf(fieldOf(form, "id")));
  const cell = cursor.project.catalog.contracts().find(({ id }) => ids.includes(id));
  return cell && { cell };
}
