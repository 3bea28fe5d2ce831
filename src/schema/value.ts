/** A value as a manifest writes it, where a keyword is not a string and a set is not a vector. */
export type Value =
  | { readonly kind: "nil" }
  | { readonly kind: "boolean"; readonly value: boolean }
  | { readonly kind: "int" | "double"; readonly value: number }
  | { readonly kind: "string" | "keyword" | "symbol" | "uuid" | "inst"; readonly value: string }
  | { readonly kind: "vector" | "list" | "set"; readonly items: readonly Value[] }
  | { readonly kind: "map"; readonly entries: readonly (readonly [Value, Value])[] };

/** A value as a cell sees it. */
export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export function toJson(value: Value): Json {
  switch (value.kind) {
    case "nil":
      return null;
    case "vector":
    case "list":
    case "set":
      return value.items.map(toJson);
    case "map":
      return Object.fromEntries(value.entries.map(([key, item]) => [toJsonKey(key), toJson(item)]));
    default:
      return value.value;
  }
}

function toJsonKey(key: Value): string {
  const json = toJson(key);
  return typeof json === "string" ? json : JSON.stringify(json);
}
