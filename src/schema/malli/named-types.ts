import { ANY, DATE, EMPTY_MAP, NIL, type Bound, type Schema } from "../schema.js";

const STRING: Schema = { kind: "string" };
const INT: Schema = { kind: "int" };
const DOUBLE: Schema = { kind: "double" };
const BOOLEAN: Schema = { kind: "boolean" };
const KEYWORD: Schema = { kind: "keyword", qualified: false };
const QUALIFIED_KEYWORD: Schema = { kind: "keyword", qualified: true };
const SYMBOL: Schema = { kind: "symbol" };
const UUID: Schema = { kind: "uuid" };
const INST: Schema = { kind: "inst" };
const SOME: Schema = { kind: "not", schema: NIL };
const SEQUENTIAL: Schema = { kind: "sequential", item: ANY };
const SET: Schema = { kind: "set", item: ANY };

const including = (value: number): Bound => ({ value, exclusive: false });
const PAST_ZERO: Bound = { value: 0, exclusive: true };

/** The types that need no children: keywords such as `:int`, and predicates such as `int?`. */
export const NAMED_TYPES: ReadonlyMap<string, Schema> = new Map<string, Schema>([
  ["any", ANY],
  ["any?", ANY],
  ["some", SOME],
  ["some?", SOME],
  ["nil", NIL],
  ["nil?", NIL],
  ["string", STRING],
  ["string?", STRING],
  ["int", INT],
  ["int?", INT],
  ["integer?", INT],
  ["pos-int?", { kind: "int", min: including(1) }],
  ["nat-int?", { kind: "int", min: including(0) }],
  ["neg-int?", { kind: "int", max: including(-1) }],
  ["double", DOUBLE],
  ["double?", DOUBLE],
  ["float", DOUBLE],
  ["float?", DOUBLE],
  ["decimal?", DOUBLE],
  ["number?", { kind: "number" }],
  ["pos?", { kind: "number", min: PAST_ZERO }],
  ["neg?", { kind: "number", max: PAST_ZERO }],
  ["zero?", { kind: "number", min: including(0), max: including(0) }],
  ["boolean", BOOLEAN],
  ["boolean?", BOOLEAN],
  ["true?", { kind: "enum", values: [{ kind: "boolean", value: true }] }],
  ["false?", { kind: "enum", values: [{ kind: "boolean", value: false }] }],
  ["keyword", KEYWORD],
  ["keyword?", KEYWORD],
  [
    "simple-keyword?",
    { kind: "and", members: [KEYWORD, { kind: "not", schema: QUALIFIED_KEYWORD }] },
  ],
  ["qualified-keyword", QUALIFIED_KEYWORD],
  ["qualified-keyword?", QUALIFIED_KEYWORD],
  ["symbol", SYMBOL],
  ["symbol?", SYMBOL],
  ["ident?", { kind: "or", members: [KEYWORD, SYMBOL] }],
  ["uuid", UUID],
  ["uuid?", UUID],
  ["inst", INST],
  ["inst?", INST],
  ["js/date", DATE],
  ["map", EMPTY_MAP],
  ["map?", EMPTY_MAP],
  ["vector?", { kind: "vector", item: ANY }],
  ["sequential?", SEQUENTIAL],
  ["set?", SET],
  ["coll?", { kind: "or", members: [SEQUENTIAL, SET, EMPTY_MAP] }],
]);

/** Malli knows these, and the checker cannot reason about them. */
export const OPAQUE_TYPES: ReadonlySet<string> = new Set(
  `fn => -> function cat catn alt altn * + ? repeat every seqable qualified-symbol union select-keys
   fn? ifn? bytes? char? uri? list? seq? seqable? indexed? associative? empty? ratio? rational?
   simple-symbol? qualified-symbol? simple-ident? qualified-ident? time/instant time/duration
   time/local-date time/local-date-time time/local-time time/offset-date-time time/zoned-date-time`.split(
    /\s+/,
  ),
);

/** What people write who know other languages. */
export const FOREIGN_NAMES: ReadonlyMap<string, string> = new Map([
  ["integer", ":int"],
  ["long", ":int"],
  ["number", "number?"],
  ["bool", ":boolean"],
  ["str", ":string"],
  ["text", ":string"],
  ["object", ":map"],
  ["array", ":vector"],
  ["list", ":sequential"],
  ["null", ":nil"],
  ["optional", ":maybe"],
  ["date", "inst?"],
]);
