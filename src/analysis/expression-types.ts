/** What each part of a predicate may be, by the schemas of what it reads. */
import { keyOf } from "../manifest/operations.js";
import { routingOf } from "../manifest/outcomes.js";
import {
  INPUT,
  isAggregate,
  isArithmetic,
  isRoot,
  OUTPUT,
  partsOf,
  TRANSITION,
  type Expression,
} from "../manifest/predicate.js";
import type { Cell, CellStep } from "../manifest/workflow.js";
import { insideOf, type Inside } from "../schema/inside.js";
import { eitherMap } from "../schema/merge.js";
import { plain, type PlainSchema } from "../schema/multi.js";
import { unionOf } from "../schema/parts.js";
import { ANY, type MapSchema, type Schema } from "../schema/schema.js";
import { toJson, type Value } from "../schema/value.js";

export type TypeOf = (part: Expression) => Schema;

/** The kinds of value that a run tells apart, other than null. */
export type Sort = "number" | "string" | "boolean" | "list" | "map";

const NUMBER: Schema = { kind: "number" };

/** The schemas of the outputs that a cell declares. */
export function outputSchemasOf({ output }: Cell): MapSchema[] {
  return output.kind === "single" ? [output.schema] : [...output.schemas.values()];
}

/** What a rule's names stand for. `step` is a use of the cell, if any, whose edges may be its outcomes. */
export function namesOfRules(cell: Cell, step?: CellStep): Map<Expression, Schema> {
  // A cell that is defined elsewhere may have other labels there.
  const outcomes = step?.span.source === cell.span.source ? routingOf(step).outcomes : [];
  const labels = new Set([
    ...cell.transitions.map(({ name }) => name),
    ...(cell.output.kind === "single" ? [] : cell.output.schemas.keys()),
    ...outcomes.flatMap(({ label }) => label ?? []),
  ]);
  const values = [...labels].map((value): Value => ({ kind: "string", value }));
  const isKnown = outcomes.length > 0 || values.length > 0;
  return new Map<Expression, Schema>([
    [INPUT, cell.input],
    [OUTPUT, eitherMap(outputSchemasOf(cell))],
    [TRANSITION, isKnown ? { kind: "enum", values } : { kind: "string" }],
  ]);
}

/** `known` has the schemas of a rule's names, or of a dispatch's look-ups in the data. */
export function typesIn(body: Expression, known: ReadonlyMap<Expression, Schema>): TypeOf {
  const types = new Map(known);
  const typeOf: TypeOf = (part) => types.get(part) ?? ANY;
  const visit = (part: Expression): void => {
    if (types.has(part)) return;
    if (part.kind === "loop") {
      visit(part.list);
      types.set(part.item, itemTypeOf(typeOf(part.list))).set(part.index, { kind: "int" });
    }
    for (const inner of partsOf(part)) visit(inner);
    types.set(part, typeFromParts(part, typeOf));
  };
  visit(body);
  return typeOf;
}

function typeFromParts(part: Expression, typeOf: TypeOf): Schema {
  switch (part.kind) {
    case "literal":
      return { kind: "enum", values: [part.value] };
    case "get": {
      const { schemas } = lookedUp(part, typeOf);
      const fallback = part.fallback ? [typeOf(part.fallback)] : [];
      return schemas.length === 0 ? ANY : unionOf([...schemas, ...fallback]);
    }
    case "loop":
      if (part.operator === "map") return { kind: "vector", item: typeOf(part.body) };
      return part.operator === "filter"
        ? { kind: "vector", item: itemTypeOf(typeOf(part.list)) }
        : { kind: "boolean" };
    case "call": {
      const { operator, isLength } = part;
      const [first = ANY, ...rest] = part.args.map(typeOf);
      if (isArithmetic(operator) || isAggregate(operator)) return NUMBER;
      if (operator === "count")
        return unionOf([NUMBER, ...(isLength ? insideOf(first, "length", false).schemas : [])]);
      if (operator === "at") return itemTypeOf(first);
      if (operator === "if") return unionOf(rest);
      return ["and", "or", "??", "seq"].includes(operator)
        ? unionOf([first, ...rest])
        : { kind: "boolean" };
    }
    default:
      return ANY;
  }
}

/** What a look-up can find, and the keys that are declared there. */
export function lookedUp({ from, key }: Expression & { kind: "get" }, typeOf: TypeOf): Inside {
  return insideOf(typeOf(from), keyOf(toJson(key)), isRoot(from));
}

/** Of the items of a list, or the values of a map whose keys are free. */
export function itemTypeOf(collection: Schema): Schema {
  const items = alternativesOf(collection).flatMap((schema) => {
    if ("item" in schema) return schema.item;
    if (schema.kind === "tuple") return schema.items;
    if (schema.kind === "map-of") return schema.value;
    return schema.kind === "nil" ? [] : ANY;
  });
  return items.length === 0 ? ANY : unionOf(items);
}

/** The members of a union, however it is nested. An intersection is as its first plain member. */
export function alternativesOf(schema: Schema): PlainSchema[] {
  const all = new Set([plain(schema)]);
  for (const part of all) {
    if (part.kind === "or") for (const member of part.members) all.add(plain(member));
    if (part.kind === "and")
      all.add(part.members.map(plain).find((it) => !saysLittle(it)) ?? { kind: "any" });
  }
  return [...all].filter(({ kind }) => kind !== "or" && kind !== "and");
}

function saysLittle({ kind }: Schema): boolean {
  return kind === "any" || kind === "not" || kind === "opaque";
}

/** Empty where the schema does not tell, or allows only null. */
export function sortsOf(schema: Schema): Sort[] {
  const alternatives = alternativesOf(schema);
  if (alternatives.some(saysLittle)) return [];
  const kinds = alternatives.flatMap((it): string[] =>
    it.kind === "enum" ? it.values.map(({ kind }) => kind) : [it.kind],
  );
  return [...new Set(kinds.filter((kind) => kind !== "nil").map(sortOf))];
}

function sortOf(kind: string): Sort {
  if (["int", "double", "number"].includes(kind)) return "number";
  if (["vector", "list", "sequential", "set", "tuple"].includes(kind)) return "list";
  if (kind === "map" || kind === "map-of") return "map";
  return kind === "boolean" ? kind : "string";
}
