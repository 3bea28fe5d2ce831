import { COPY, VERBATIM } from "../../manifest/copies.js";
import type { Cell } from "../../manifest/workflow.js";
import { asDeclared } from "../../schema/as-declared.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { ANY, type Schema } from "../../schema/schema.js";
import type { Value } from "../../schema/value.js";
import type { Spelling } from "../../syntax/spelling.js";

/** As a cell sees it. */
export interface NewExample {
  readonly input: Record<string, unknown>;
  readonly output?: Record<string, unknown>;
  readonly transition?: string;
  readonly fixture?: string;
  readonly calls?: readonly { readonly method: string; readonly args: readonly unknown[] }[];
}

export type Field = readonly [key: string, value: string];

const KEYWORD = /^[A-Za-z_*+!?<>=][\w*+!?<>=.-]*(\/[A-Za-z_*+!?<>=][\w*+!?<>=.-]*)?$/;
const PLAIN_YAML_KEY = /^(?!(y|n|yes|no|on|off|true|false|null)$)[a-z][\w.-]*$/i;

/** The example's fields as a manifest writes them, each on one line. */
export function spelledFields(
  example: NewExample,
  { input, output }: Cell,
  spelling: Spelling,
): Field[] {
  const name: Schema = { kind: "keyword", qualified: false };
  const outputSchema =
    output.kind === "single" ? output.schema : output.schemas.get(example.transition ?? "");
  const schemas = {
    input,
    fixture: name,
    transition: name,
    output: outputSchema ?? ANY,
    calls: ANY,
  };
  const calls = example.calls?.map(({ method, args }) => ({ [method]: args }));
  return (["input", "fixture", "transition", "output", "calls"] as const).flatMap(
    (key): Field[] => {
      const json = withoutMarks(key === "calls" ? calls : example[key]);
      if (json === undefined) return [];
      if (spelling === "edn")
        return [[`:${key}`, edn(asDeclared(valueOfJson(json), schemas[key]))]];
      return [[flowKey(key, spelling), flow(json, spelling)]];
    },
  );
}

/** Data that looks like a mark is written so that it stays data. */
function withoutMarks(json: unknown): unknown {
  if (Array.isArray(json)) return json.map(withoutMarks);
  if (!isPlainObject(json)) return json;
  if (Object.hasOwn(json, COPY) || Object.hasOwn(json, VERBATIM)) return { [VERBATIM]: json };
  return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, withoutMarks(item)]));
}

export function valueOfJson(json: unknown): Value {
  if (typeof json === "string") return { kind: "string", value: json };
  if (typeof json === "boolean") return { kind: "boolean", value: json };
  if (typeof json === "number") {
    return { kind: Number.isSafeInteger(json) ? "int" : "double", value: json };
  }
  if (Array.isArray(json)) return { kind: "vector", items: json.map(valueOfJson) };
  if (!isPlainObject(json)) return { kind: "nil" };
  const entries = Object.entries(json);
  return { kind: "map", entries: entries.map(([key, it]) => [valueOfJson(key), valueOfJson(it)]) };
}

function edn(value: Value): string {
  switch (value.kind) {
    case "nil":
      return "nil";
    case "keyword":
      return KEYWORD.test(value.value) ? `:${value.value}` : JSON.stringify(value.value);
    case "symbol":
      return KEYWORD.test(value.value) ? value.value : JSON.stringify(value.value);
    case "uuid":
    case "inst":
      return `#${value.kind} ${JSON.stringify(value.value)}`;
    case "vector":
    case "list":
      return `[${value.items.map(edn).join(" ")}]`;
    case "set":
      return `#{${value.items.map(edn).join(" ")}}`;
    case "map":
      return `{${value.entries.map((entry) => entry.map(edn).join(" ")).join(" ")}}`;
    case "double":
      return String(value.value).replace(/^-?\d+$/, "$&.0");
    default:
      return JSON.stringify(value.value);
  }
}

function flow(json: unknown, spelling: Spelling): string {
  if (Array.isArray(json)) return `[${json.map((item) => flow(item, spelling)).join(", ")}]`;
  if (!isPlainObject(json)) return JSON.stringify(json);
  const pairs = Object.entries(json).map(([key, item]) => {
    return `${flowKey(key, spelling)}: ${flow(item, spelling)}`;
  });
  return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
}

function flowKey(key: string, spelling: Spelling): string {
  return spelling === "yaml" && PLAIN_YAML_KEY.test(key) ? key : JSON.stringify(key);
}
