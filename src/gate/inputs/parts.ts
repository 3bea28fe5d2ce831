// A value as its parts, each with the way to it.
import { childrenOf, entryOf, resolved } from "../../schema/parts.js";
import { ANY, type Schema } from "../../schema/schema.js";
import type { Json, JsonObject } from "../../schema/value.js";
import { isValid } from "../../schema/zod.js";
export type Path = readonly (string | number)[];

export interface Part {
  readonly path: Path;
  /** The nearest key above it. An item of a list has the list's, with `[]`. */
  readonly key: string;
  readonly value: Json;
  readonly schema: Schema;
}

/** Every value inside this one, outermost first. */
export function partsOf(whole: Json, schema: Schema = ANY): Part[] {
  const parts: Part[] = [{ path: [], key: "", value: whole, schema }];
  for (const { path, key, value, schema } of parts) {
    if (isLeaf(value)) continue;
    const shape = shapeOf(schema, value);
    const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
    for (const [step, item] of entries) {
      const name = typeof step === "number" ? `${key}[]` : step;
      parts.push({ path: [...path, step], key: name, value: item, schema: schemaAt(shape, step) });
    }
  }
  return parts.slice(1);
}

export function isLeaf(value: Json): value is null | boolean | number | string {
  return typeof value !== "object" || value === null;
}

/** The member of a union, or of an intersection, that says most about this value. */
export function shapeOf(schema: Schema, value: Json): Schema {
  const plain = resolved(schema);
  if (plain.kind !== "or" && plain.kind !== "and" && plain.kind !== "multi") return plain;
  const fitting = childrenOf(plain).filter((member) => isValid(member, value));
  const shapes = fitting.map((member) => shapeOf(member, value));
  const maps = shapes.filter((shape) => shape.kind === "map");
  if (plain.kind === "and" && maps[0])
    return { ...maps[0], entries: maps.flatMap(({ entries }) => entries) };
  return shapes.find(({ kind }) => !["any", "opaque", "not"].includes(kind)) ?? ANY;
}

export function schemaAt(shape: Schema, step: string | number): Schema {
  if (shape.kind === "map") return entryOf(shape, String(step))?.schema ?? ANY;
  if (shape.kind === "map-of") return shape.value;
  if (shape.kind === "tuple") return shape.items[Number(step)] ?? ANY;
  return "item" in shape ? shape.item : ANY;
}

/** A copy with another value at this path, or with nothing there. */
export function withPart(whole: JsonObject, path: Path, value: Json | undefined): JsonObject {
  return replaced(whole, path, value) as JsonObject;
}

function replaced(
  whole: Json | undefined,
  [step, ...rest]: Path,
  value: Json | undefined,
): Json | undefined {
  if (step === undefined || whole === undefined || isLeaf(whole))
    return step === undefined ? value : whole;
  if (Array.isArray(whole)) {
    const item = replaced(whole[Number(step)], rest, value);
    return whole.toSpliced(Number(step), 1, ...(item === undefined ? [] : [item]));
  }
  const item = replaced(Object.hasOwn(whole, step) ? whole[step] : undefined, rest, value);
  const entries = Object.entries({ ...whole, [step]: item });
  return Object.fromEntries(
    entries.filter((entry): entry is [string, Json] => entry[1] !== undefined),
  );
}

/** Such as `lines[0].price`. */
export function printPath(path: Path): string {
  return path
    .map((step, at) => (typeof step === "number" ? `[${step}]` : at > 0 ? `.${step}` : step))
    .join("");
}
