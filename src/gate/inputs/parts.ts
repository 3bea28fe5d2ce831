// A value as its parts, each with the way to it.
import { childrenOf, entryOf, resolved } from "../../schema/parts.js";
import { ANY, type Schema } from "../../schema/schema.js";
import type { Json, JsonObject } from "../../schema/value.js";
import { isValid } from "../../schema/valid.js";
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
  const parts: Part[] = [];
  const addWithin = ({ path, key, value, schema }: Part): void => {
    if (isLeaf(value)) return;
    const shape = shapeOf(schema, value);
    const add = (step: string | number, key: string, value: Json): void =>
      void parts.push({ path: [...path, step], key, value, schema: schemaAt(shape, step) });
    if (Array.isArray(value)) {
      const name = `${key}[]`;
      value.forEach((item, at) => add(at, name, item));
    } else for (const name of Object.keys(value)) add(name, name, value[name] as Json);
  };
  addWithin({ path: [], key: "", value: whole, schema });
  for (const part of parts) addWithin(part);
  return parts;
}

export function isLeaf(value: Json): value is null | boolean | number | string {
  return typeof value !== "object" || value === null;
}

/** The member of a union, or of an intersection, that says most about this value. */
export function shapeOf(schema: Schema, value: Json): Schema {
  const plain = resolved(schema);
  if (plain.kind !== "or" && plain.kind !== "and" && plain.kind !== "multi") return plain;
  if (isLeaf(value)) return shapeAmong(plain, value);
  const known = shapes.get(value);
  if (known?.schema === plain) return known.shape;
  const shape = shapeAmong(plain, value);
  shapes.set(value, { schema: plain, shape });
  return shape;
}

/** Inputs share most of their parts with those that they grew from. */
const shapes = new WeakMap<object, { schema: Schema; shape: Schema }>();

function shapeAmong(plain: Schema, value: Json): Schema {
  const fitting = childrenOf(plain).filter((member) => isValid(member, value));
  const all = fitting.map((member) => shapeOf(member, value));
  const maps = all.filter((shape) => shape.kind === "map");
  if (plain.kind === "and" && maps[0])
    return { ...maps[0], entries: maps.flatMap(({ entries }) => entries) };
  return all.find(({ kind }) => !["any", "opaque", "not"].includes(kind)) ?? ANY;
}

export function schemaAt(shape: Schema, step: string | number): Schema {
  if (shape.kind === "map") return entryOf(shape, String(step))?.schema ?? ANY;
  if (shape.kind === "map-of") return shape.value;
  if (shape.kind === "tuple") return shape.items[Number(step)] ?? ANY;
  return "item" in shape ? shape.item : ANY;
}

/** A copy with another value at this path, or with nothing there. */
export function withPart(whole: JsonObject, path: Path, value: Json | undefined): JsonObject {
  return replaced(whole, path, 0, value) as JsonObject;
}

function replaced(
  whole: Json | undefined,
  path: Path,
  at: number,
  value: Json | undefined,
): Json | undefined {
  const step = path[at];
  if (step === undefined) return value;
  if (whole === undefined || isLeaf(whole)) return whole;
  if (Array.isArray(whole)) {
    const item = replaced(whole[Number(step)], path, at + 1, value);
    return item === undefined
      ? whole.toSpliced(Number(step), 1)
      : whole.toSpliced(Number(step), 1, item);
  }
  const isThere = Object.hasOwn(whole, step);
  const item = replaced(isThere ? whole[step] : undefined, path, at + 1, value);
  if (item === undefined)
    return Object.fromEntries(Object.entries(whole).filter(([key]) => key !== String(step)));
  if (!isThere) return { ...whole, [step]: item };
  const copy = { ...whole };
  copy[step] = item;
  return copy;
}

/** Such as `lines[0].price`. */
export function printPath(path: Path): string {
  return path
    .map((step, at) => (typeof step === "number" ? `[${step}]` : at > 0 ? `.${step}` : step))
    .join("");
}
