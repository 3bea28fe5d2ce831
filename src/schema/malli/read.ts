import {
  entriesOf,
  excerptOf,
  fieldOf,
  itemsOf,
  nameOf,
  textOf,
  type Form,
  type MapForm,
  type SequenceForm,
} from "../../syntax/form.js";
import { nearMiss, suggesting } from "../../syntax/near-miss.js";
import type { Span } from "../../syntax/source.js";
import { commonNumbers, isNumberSchema } from "../bounds.js";
import { FROM, readFrom } from "../from.js";
import { withJsonSchema } from "../json-schema/in-malli.js";
import { markedMap } from "../marks.js";
import { mergeMaps } from "../merge.js";
import { brandOf, isFaulty, resolved, withBrand } from "../parts.js";
import { isValidPattern } from "../pattern.js";
import { valueOf } from "../read-value.js";
import { NIL, type Entry, type OpaqueSchema, type Schema, type Size } from "../schema.js";
import { asOneMap, extend, isSelection, select } from "../selection.js";
import { FOREIGN_NAMES, NAMED_TYPES, OPAQUE_TYPES } from "./named-types.js";
import { namesIn, schemaNamed, UNREADABLE, withDefinitions, type Scope } from "./registry.js";

/** Reads Malli's spelling, and a map literal as the short form of a map schema. */
export function readMalli(form: Form, scope: Scope): Schema {
  if (form.kind === "map") {
    const isFrom = fieldOf(form, FROM)?.kind === "string";
    return isFrom ? readFrom(form, scope) : shortMap(form, scope);
  }
  if (form.kind === "regex") return pattern(form, scope);
  if (form.kind === "vector") return compound(form, scope);
  const name = nameOf(form);
  if (name === undefined) return refuse(form, `${excerptOf(form)} is not a schema.`, scope);
  const builtIn = form.kind === "string" ? undefined : NAMED_TYPES.get(name);
  const known = builtIn ?? schemaNamed(name, form, scope);
  if (known) return known;
  if (!COMPOUNDS.has(name))
    return OPAQUE_TYPES.has(name) ? unenforced(form, scope) : unknown(form, scope);
  return refuse(form, `:${name} needs to say more, as in [:${name} …].`, scope);
}

/** A vector, taken apart: `[head properties? children…]`. */
interface Call {
  readonly form: SequenceForm;
  readonly properties: Form | undefined;
  readonly children: readonly Form[];
  readonly scope: Scope;
}

interface Compound {
  /** How many children it takes; any number where absent. */
  readonly arity?: number;
  readonly read: (call: Call, first: Form, second: Form) => Schema;
}

const each = ({ children, scope }: Call): Schema[] => children.map((it) => readMalli(it, scope));
const unary = (read: Compound["read"]): Compound => ({ arity: 1, read });
const only = (form: Form): Schema => ({ kind: "enum", values: [valueOf(form)] });

function collection(kind: "vector" | "sequential" | "set"): Compound {
  return unary((call, item) => ({ kind, item: readMalli(item, call.scope), ...sizeOf(call) }));
}

function comparison(side: "min" | "max", exclusive: boolean): Compound {
  return unary(({ scope }, limit) => {
    const value = numberIn(limit, scope);
    return value === undefined ? UNREADABLE : { kind: "number", [side]: { value, exclusive } };
  });
}

function selection(by: "Pick" | "Omit"): Compound {
  const read: Compound["read"] = ({ form, scope }, from, list) => {
    const keys = (itemsOf(list) ?? []).map((span) => ({ key: keyOf(span), span }));
    if (keys.length === 0)
      return refuse(list, "This is a list of keys, such as [:id :title].", scope);
    return select(by, readMalli(from, scope), keys, form, scope);
  };
  return { arity: 2, read };
}

const COMPOUNDS = new Map<string, Compound>([
  ["map", { read: map }],
  ["map-of", { arity: 2, read: mapOf }],
  ["vector", collection("vector")],
  ["sequential", collection("sequential")],
  ["set", collection("set")],
  ["tuple", { read: (call) => ({ kind: "tuple", items: each(call) }) }],
  ["enum", { read: ({ children }) => ({ kind: "enum", values: children.map(valueOf) }) }],
  ["=", unary((_, value) => only(value))],
  ["not=", unary((_, value) => ({ kind: "not", schema: only(value) }))],
  [">", comparison("min", true)],
  [">=", comparison("min", false)],
  ["<", comparison("max", true)],
  ["<=", comparison("max", false)],
  ["re", unary(({ scope }, source) => pattern(source, scope))],
  ["maybe", unary((call) => ({ kind: "or", members: [...each(call), NIL] }))],
  ["or", { read: (call) => ({ kind: "or", members: each(call) }) }],
  ["orn", { read: (call) => ({ kind: "or", members: branchesOf(call).map((it) => it.schema) }) }],
  ["and", { read: (call) => allOf(each(call), call.form, call.scope) }],
  ["not", unary(({ scope }, inner) => ({ kind: "not", schema: readMalli(inner, scope) }))],
  ["multi", { read: multi }],
  ["merge", { read: merge }],
  ["pick", selection("Pick")],
  ["omit", selection("Omit")],
  [
    "ref",
    unary(
      ({ scope }, name) => schemaNamed(nameOf(name) ?? "", name, scope) ?? unknown(name, scope),
    ),
  ],
  ["schema", unary(({ scope }, inner) => readMalli(inner, scope))],
]);

const MAY_BE_EMPTY = new Set(["map", "tuple", "merge"]);

function compound(form: SequenceForm, outer: Scope): Schema {
  const [head, second] = form.items;
  const name = nameOf(head);
  if (!head || name === undefined) {
    return refuse(form, "A schema in brackets starts with its type, as in [:vector :int].", outer);
  }
  const type = COMPOUNDS.get(name);
  const isChild = form.items.length - 1 === type?.arity || isShortMapIn(name, second);
  const hasProperties = (second?.kind === "map" || second?.kind === "nil") && !isChild;
  const properties = hasProperties ? second : undefined;
  const children = form.items.slice(hasProperties ? 2 : 1);
  const scope = withDefinitions(outer, fieldOf(properties, "registry"), readMalli);
  const call = { form, properties, children, scope };
  const schema = unbranded(head, name, call);
  const brand = fieldOf(properties, "brand");
  if (!brand) return schema;
  if (nameOf(brand) && !isFaulty(resolved(schema))) return withBrand(schema, nameOf(brand));
  if (isFaulty(schema)) return schema;
  return refuse(
    brand,
    'A brand is a name for a schema that can be read, as in [:int {:brand "Cents"}].',
    scope,
  );
}

function unbranded(head: Form, name: string, call: Call): Schema {
  const { form, properties, children, scope } = call;
  const type = COMPOUNDS.get(name);
  if (properties && fieldOf(properties, "secret")?.kind === "boolean") {
    const example = "[:map [:pin {:secret true} :string]]";
    return refuse(properties, `:secret marks a key, as in ${example}.`, scope);
  }
  const json = name === "fn" ? fieldOf(properties, "json-schema") : undefined;
  if (json) return withJsonSchema(opaque(form), json, scope);
  if (!type) return OPAQUE_TYPES.has(name) ? unenforced(form, scope) : bounded(head, call);
  const isEmpty = children.length === 0 && !MAY_BE_EMPTY.has(name);
  if (isEmpty || children.length !== (type.arity ?? children.length)) {
    const needs = type.arity === undefined ? "at least one part" : ARITIES[type.arity];
    return refuse(form, `:${name} takes ${needs}, and has ${children.length} here.`, scope);
  }
  return type.read(call, children[0] ?? form, children[1] ?? form);
}

const PROPERTIES = ["title", "description", "doc", "default", "registry", "closed"];

/** Where any number of schemas may follow, a leading map is one of them unless it has a property. */
function isShortMapIn(type: string, form: Form | undefined): boolean {
  if (!["or", "and", "merge", "tuple"].includes(type) || form?.kind !== "map") return false;
  const keys = form.entries.map(({ key }) => keyOf(key));
  // A key of the data may be named brand, too. Its schema is no text.
  if (fieldOf(form, "brand")?.kind === "string") return false;
  return keys.length > 0 && !keys.some((key) => PROPERTIES.includes(key) || key.includes("/"));
}

const ARITIES = ["no parts", "one part", "two parts"];

function bounded(head: Form, call: Call): Schema {
  const schema = readMalli(head, call.scope);
  const [extra] = call.children;
  if (extra && !isFaulty(schema)) {
    return refuse(extra, `${excerptOf(head)} takes only a map of properties.`, call.scope);
  }
  const size = sizeOf(call);
  const { min, max } = size;
  if (schema.kind === "string") return { ...schema, ...size };
  if (!isNumberSchema(schema)) return schema;
  const range = commonNumbers(schema, {
    kind: "number",
    min: min === undefined ? undefined : { value: min, exclusive: false },
    max: max === undefined ? undefined : { value: max, exclusive: false },
  });
  return withBrand(range ?? schema, brandOf(schema));
}

function sizeOf({ form, properties, scope }: Call): Size {
  const min = numberIn(fieldOf(properties, "min"), scope);
  const max = numberIn(fieldOf(properties, "max"), scope);
  if (min === undefined || max === undefined || min <= max) {
    return { ...(min !== undefined && { min }), ...(max !== undefined && { max }) };
  }
  refuse(properties ?? form, `No value fits: :min ${min} is above :max ${max}.`, scope);
  return {};
}

function numberIn(form: Form | undefined, scope: Scope): number | undefined {
  if (!form || form.kind === "nil") return undefined;
  if ((form.kind === "int" || form.kind === "double") && !isNaN(form.value)) return form.value;
  refuse(form, `A bound is a number, and ${excerptOf(form)} is not.`, scope);
  return undefined;
}

export function allOf(members: Schema[], span?: Span, scope?: Scope): Schema {
  if (span && scope && members.length > 1 && members.some(isSelection))
    return extend(members, span, scope);
  if (members.some(({ brand }) => brand !== undefined)) return { kind: "and", members };
  const [first, ...rest] = members;
  const range = rest.reduce<Schema | undefined>((common, member) => {
    const areNumbers = common && isNumberSchema(common) && isNumberSchema(member);
    return areNumbers ? commonNumbers(common, member) : undefined;
  }, first);
  return range ?? { kind: "and", members };
}

function pattern(form: Form, scope: Scope): Schema {
  const source = form.kind === "regex" || form.kind === "string" ? form.value : undefined;
  if (source !== undefined && isValidPattern(source)) return { kind: "pattern", source };
  return refuse(form, `${excerptOf(form)} is not a regular expression.`, scope);
}

function mapOf(call: Call, key: Form, value: Form): Schema {
  const { scope } = call;
  const parts = { key: readMalli(key, scope), value: readMalli(value, scope) };
  return { kind: "map-of", ...parts, ...sizeOf(call) };
}

function shortMap(form: MapForm, scope: Scope): Schema {
  const entries = form.entries.map(({ key, value }): Entry => {
    return { key: keyOf(key), optional: false, schema: readMalli(value, scope), span: key };
  });
  return { kind: "map", entries, closed: false };
}

function map({ children, properties, scope }: Call): Schema {
  const entries = new Map<string, Entry>();
  let hasDefault = false;
  for (const child of children) {
    const branch = branchOf(child, scope);
    if (!branch) return UNREADABLE;
    hasDefault ||= isDefault(branch.key);
    if (isDefault(branch.key)) continue;
    const { key: span, schema } = branch;
    const key = keyOf(span);
    const optional = flagIn(branch.properties, "optional", scope);
    const doc = nameOf(
      fieldOf(branch.properties, "doc") ?? fieldOf(branch.properties, "description"),
    );
    const mark = markIn(branch.properties, scope);
    if (entries.has(key)) {
      const message = `:${key} is given twice in this map. Remove or rename one.`;
      scope.report({ code: "duplicate-key", span, message });
    } else if (doc === undefined) entries.set(key, { key, optional, schema, span, ...mark });
    else entries.set(key, { key, optional, schema, span, doc, ...mark });
  }
  const marks = {
    closed: flagIn(properties, "closed", scope) || (fieldOf(properties, "closed") && false),
    open: flagIn(properties, "open", scope),
    restOf: fieldOf(properties, "rest-of"),
  };
  const read = markedMap([...entries.values()], marks, scope);
  return hasDefault && read.kind === "map" && !read.closed ? { open: "implied", ...read } : read;
}

interface Branch {
  readonly key: Form;
  readonly properties?: Form;
  readonly schema: Schema;
}

/** `[key properties? schema]`. A named schema may stand alone, as its own key. */
function branchOf(form: Form, scope: Scope): Branch | undefined {
  const [key, second, third, extra] = itemsOf(form) ?? [form];
  if (key && second && third && !extra && (second.kind === "map" || second.kind === "nil")) {
    return { key, properties: second, schema: readMalli(third, scope) };
  }
  const lacksSchema = !second || fieldOf(second, "optional")?.kind === "boolean";
  if (key && !lacksSchema && !third) return { key, schema: readMalli(second, scope) };
  const named = third ? undefined : schemaNamed(nameOf(key) ?? "", form, scope);
  if (key && named) return { key, properties: second, schema: named };
  refuse(form, "An entry is [key schema] or [key {:optional true} schema].", scope);
  return undefined;
}

function branchesOf({ children, scope }: Call): Branch[] {
  return children.map((child) => branchOf(child, scope) ?? { key: child, schema: UNREADABLE });
}

function multi(call: Call): Schema {
  const dispatch = fieldOf(call.properties, "dispatch");
  if (!dispatch) return refuse(call.form, ":multi needs {:dispatch :some-key}.", call.scope);
  if (dispatch.kind !== "keyword") return unenforced(call.form, call.scope);
  const all = branchesOf(call);
  const fallback = all.find(({ key }) => isDefault(key))?.schema;
  const branches = all
    .filter(({ key }) => !isDefault(key))
    .map(({ key, schema }) => ({ tag: valueOf(key), schema }));
  return { kind: "multi", key: dispatch.value, branches, ...(fallback && { fallback }) };
}

function merge(call: Call): Schema {
  const parts = each(call).map(asOneMap);
  const maps = parts.filter((part) => part !== undefined);
  if (maps.length === parts.length) return mergeMaps(maps);
  return refuse(call.form, ":merge takes maps, none of which merges this one in turn.", call.scope);
}

function unknown(form: Form, scope: Scope): Schema {
  const name = nameOf(form) ?? "";
  const near = nearMiss(name, [...namesIn(scope), ...NAMED_TYPES.keys(), ...COMPOUNDS.keys()]);
  const meant = form.kind === "string" && NAMED_TYPES.has(name) ? name : near;
  const spelt = FOREIGN_NAMES.get(name) ?? (meant && (meant.endsWith("?") ? meant : `:${meant}`));
  const advice = spelt ? `Did you mean ${spelt}?` : "Define it under :schemas.";
  return refuse(form, `${excerptOf(form)} is no type and no named schema. ${advice}`, scope, spelt);
}

function refuse(span: Span, message: string, scope: Scope, suggestion?: string): Schema {
  scope.report({ code: "bad-schema", span, message, suggestion });
  return UNREADABLE;
}

function unenforced(form: Form, { report }: Scope): Schema {
  const message = `A run cannot enforce ${excerptOf(form)}, and lets any value through. Say it with other types, or as a rule under :given or :ensures.`;
  report({ code: "unenforced-schema", span: form, message });
  return opaque(form);
}

function opaque(form: Form): OpaqueSchema {
  return { kind: "opaque", text: textOf(form).replaceAll("\r\n", "\n") };
}

function keyOf(form: Form): string {
  return nameOf(form) ?? textOf(form);
}

/** Malli allows any property, so one that is nearly this flag only gets a warning. */
function flagIn(properties: Form | undefined, flag: string, { report }: Scope): boolean {
  const form = fieldOf(properties, flag);
  for (const { key: span } of form ? [] : entriesOf(properties)) {
    if (!nearMiss(keyOf(span), [flag])) continue;
    const words = suggesting(`:${keyOf(span)} means nothing here.`, flag);
    report({ code: "unknown-key", span, ...words });
  }
  return form?.kind === "boolean" && form.value;
}

function markIn(properties: Form | undefined, scope: Scope): Pick<Entry, "secret"> {
  const secret = flagIn(properties, "secret", scope);
  const form = fieldOf(properties, "secret");
  if (form && form.kind !== "boolean") refuse(form, ":secret is true or false.", scope);
  return form ? { secret } : {};
}

function isDefault(key: Form): boolean {
  return key.kind === "keyword" && [":m/default", "malli.core/default"].includes(key.value);
}
