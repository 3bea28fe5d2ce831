import type { TSType } from "@babel/types";
import { commonNumbers, isNumberSchema } from "../bounds.js";
import { isFaulty, resolved, withBrand } from "../parts.js";
import type { Schema, Size } from "../schema.js";
import { argumentsOf, referenceName } from "./generics.js";

/** Gives the narrower schema, or what is wrong. */
type Tag = (schema: Schema, bound: unknown) => Schema | string;

const NO_VALUE = "leaves no value that fits";

function range(side: "min" | "max", exclusive: boolean): Tag {
  return (written, value) => {
    const schema = resolved(written);
    if (typeof value !== "number") return "takes a number";
    if (!isNumberSchema(schema)) return "bounds a number. For a size, use MinLength or MinItems";
    const both = commonNumbers(schema, { kind: "number", [side]: { value, exclusive } }) ?? schema;
    return (both.min?.value ?? -Infinity) > (both.max?.value ?? Infinity) ? NO_VALUE : both;
  };
}

function size(side: keyof Size, of: "text" | "items"): Tag {
  return (written, value) => {
    const schema = resolved(written);
    if (typeof value !== "number") return "takes a number";
    const isText = schema.kind === "string" || schema.kind === "pattern";
    if (of === "text" && !isText) return "bounds a string. For an array, use MinItems or MaxItems";
    if (schema.kind === "pattern" && of === "text") {
      return { kind: "and", members: [schema, { kind: "string", [side]: value }] };
    }
    const hasItems = "item" in schema || schema.kind === "map-of";
    if (!hasItems && (schema.kind !== "string" || of === "items")) {
      return "bounds an array, a Set or a Record";
    }
    const tighter = (side === "min" ? Math.max : Math.min)(schema[side] ?? value, value);
    const sized = { ...schema, [side]: tighter };
    return (sized.min ?? 0) > (sized.max ?? Infinity) ? NO_VALUE : sized;
  };
}

const brand: Tag = (schema, name) => {
  if (typeof name !== "string" || name.trim() === "") return 'takes a name, as in Brand<"Cents">';
  const isKnown = !isFaulty(resolved(schema));
  return isKnown
    ? withBrand(schema, name)
    : "follows a schema that has a fault, or that contains this one";
};

/** What may follow a type after `&` to bound it or brand it. */
export const TAGS: ReadonlyMap<string, Tag> = new Map([
  ["Min", range("min", false)],
  ["Max", range("max", false)],
  ["Above", range("min", true)],
  ["Below", range("max", true)],
  ["MinLength", size("min", "text")],
  ["MaxLength", size("max", "text")],
  ["MinItems", size("min", "items")],
  ["MaxItems", size("max", "items")],
  ["Brand", brand],
]);

export function isTag(node: TSType): boolean {
  const name = referenceName(node);
  return argumentsOf(node).length > 0 && (name === "Doc" || TAGS.has(name));
}
