import { entriesOf, fieldOf, nameOf, type Form } from "../../syntax/form.js";
import { printKey } from "../../syntax/words.js";
import { reportAmbiguities } from "../../syntax/yaml/ambiguity.js";
import { accepts } from "../accepts.js";
import { areDisjoint } from "../fit/disjoint.js";
import { FROM, readFrom } from "../from.js";
import { allOf } from "../malli/read.js";
import { withDefinitions, type Scope } from "../malli/registry.js";
import { childrenOf, isFaulty } from "../parts.js";
import { valueOf } from "../read-value.js";
import { refuseSchema } from "../refuse.js";
import { ANY, type Schema } from "../schema.js";
import { toJson } from "../value.js";
import { Document, unescaped } from "./document.js";
import { Keywords } from "./keywords.js";
import { typedSchemaOf } from "./types.js";

/** Stands for `#` among the names. */
const ROOT = "Self";

/**
 * Reads JSON Schema (draft 7 to 2020-12). Whatever keyword is not understood becomes an opaque part
 * of the schema, so that nothing is proven to fit it. A run has a validator enforce those parts.
 */
export function readJsonSchema(root: Form, outer: Scope): Schema {
  reportAmbiguities(root, outer.report, { mayBeRounded: true });
  const document = new Document(root, outer);
  if (document.fault) return document.fault;
  const read = (form: Form, scope: Scope): Schema => readPart(form, scope, document);
  if (document.hasScopes && root.kind === "map") {
    const whole = new Keywords(root, outer, () => ANY).opaque(document.partFor(root));
    return allOf([read(root, outer), whole]);
  }
  const entries = ["$defs", "definitions"].flatMap((key) => entriesOf(fieldOf(root, key)));
  const { source, start, end } = root;
  const isRecursive = /"\$ref":"#"/.test(JSON.stringify(toJson(valueOf(root))));
  const self = { key: { kind: "string", source, start, end, value: ROOT } as const, value: root };
  const definitions = isRecursive ? [...entries, self] : entries;
  const scope = withDefinitions(outer, { ...root, kind: "map", entries: definitions }, read);
  return (isRecursive ? scope.names.get(ROOT) : undefined) ?? read(root, scope);
}

function readPart(form: Form, scope: Scope, document: Document): Schema {
  if (form.kind === "boolean") return form.value ? ANY : { kind: "not", schema: ANY };
  if (form.kind !== "map") return refuseSchema(form, "A JSON Schema is a map or a boolean.", scope);
  if (fieldOf(form, FROM)) return readFrom(form, scope);
  const keywords = new Keywords(form, scope, (part) => readPart(part, scope, document));
  const typed = typedSchemaOf(keywords);
  const parts = [
    ...(listedIn(keywords, typed) ?? typed),
    ...(document.hasScopes ? [] : referenceIn(keywords)),
    ...(keywords.schemas("allOf") ?? []),
    ...choicesIn(keywords),
    ...negationIn(keywords),
  ];
  if (keywords.areLeft()) {
    parts.push(keywords.opaque(document.hasScopes ? undefined : document.partFor(form)));
  }
  return parts.find(isFaulty) ?? (parts.length > 1 ? allOf(parts) : (parts[0] ?? ANY));
}

/** The values of `enum` and `const`, without those that the other keywords refuse. */
function listedIn(keywords: Keywords, typed: readonly Schema[]): Schema[] | undefined {
  const constant = keywords.take("const");
  const lists = [keywords.list("enum"), constant && [constant]].filter((it) => it !== undefined);
  if (lists.length === 0) return undefined;
  const parts = lists.map((forms): Schema => ({ kind: "enum", values: forms.map(valueOf) }));
  const values = lists.flat().map(valueOf);
  const isImplied = (schema: Schema): boolean => values.every((value) => accepts(schema, value));
  return [...parts, ...typed.filter((schema) => !isImplied(schema))];
}

function referenceIn(keywords: Keywords): Schema[] {
  const span = keywords.peek("$ref");
  const [isLocal, pointer] = /^#(?:\/(?:\$defs|definitions|schemas)\/([^/]+))?$/.exec(
    nameOf(span) ?? "",
  ) ?? [undefined];
  if (!span || !isLocal) return [];
  keywords.take("$ref");
  const name = pointer === undefined ? ROOT : unescaped(pointer);
  const { scope } = keywords;
  return [
    scope.names.get(name) ?? refuseSchema(span, `No schema is named ${printKey(name)}.`, scope),
  ];
}

const MOST_COMPARED = 50;

function choicesIn(keywords: Keywords): Schema[] {
  const [any, one] = [keywords.schemas("anyOf"), keywords.schemas("oneOf")];
  // "Exactly one" is "any" only where no value is in two.
  const overlaps = (member: Schema, at: number): boolean =>
    one?.slice(0, at).some((other) => !areDisjoint(member, other)) === true;
  if (one && (one.length > MOST_COMPARED || one.some(overlaps))) keywords.leave("oneOf");
  return [any, one].flatMap((members) => (members ? { kind: "or", members } : []));
}

/** An opaque part may let any value pass until the whole is validated, and its negation would let none. */
function negationIn(keywords: Keywords): Schema[] {
  const schema = keywords.schema("not");
  if (!schema) return [];
  const parts = [schema];
  for (const part of parts) parts.push(...childrenOf(part));
  if (!parts.some(({ kind }) => kind === "opaque" || kind === "ref"))
    return [{ kind: "not", schema }];
  keywords.leave("not");
  return [];
}
