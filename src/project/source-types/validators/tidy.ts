// A library's JSON Schema, in the few forms that the checker can reason about.
import { isJsonObject } from "../../../schema/example.js";
import { unescaped } from "../../../schema/json-schema/document.js";
import type { Json, JsonObject } from "../../../schema/value.js";
import { NOT_CARRIED, noteAt, type Description } from "../description.js";

const KEPT = new Set(
  `type enum const format pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum
   multipleOf minItems maxItems uniqueItems minProperties maxProperties description x-date`.split(
    /\s+/,
  ),
);
/** The libraries add a long pattern that says the same, and from which no example could be made. */
const FORMATS = new Set(["uuid", "date-time", "date", "email", "uri", "ipv4", "ipv6", "duration"]);
const FORMAT_NAMES: Partial<Record<string, string>> = { guid: "uuid", url: "uri" };

/** `typed` is what TypeScript says of the same values. It tells what a transform gives. */
export function tidied(root: JsonObject, name: string, typed?: Description): Description {
  const notCarried = new Set(typed?.notCarried);
  const names = new Map<string, string>();
  const $defs: JsonObject = {};
  const typedDefs = objectIn(typed?.schema.$defs);

  const membersOf = (type: JsonObject | undefined): JsonObject[] => {
    if (typeof type?.$ref === "string") return membersOf(objectIn(typedDefs[lastOf(type.$ref)]));
    const members = Array.isArray(type?.anyOf)
      ? type.anyOf.map(objectIn).flatMap(membersOf)
      : [type];
    return members.filter((it) => it !== undefined).filter((it) => it.type !== "null");
  };

  function referenceTo(pointer: string, path: string[], type?: JsonObject): string {
    if (pointer === "#") return pointer;
    if (!names.has(pointer)) {
      const own = `${name}Part${names.size + 1}`;
      names.set(pointer, own);
      const steps = pointer.split("/").slice(1).map(unescaped);
      $defs[own] = tidy(
        steps.reduce<Json | undefined>((it, key) => objectIn(it)[key], root),
        path,
        type,
      );
    }
    return `#/$defs/${names.get(pointer) ?? ""}`;
  }

  function tidy(written: Json | undefined, path: string[], type?: JsonObject): JsonObject {
    if (written === false) return { not: {} };
    const node = objectIn(written);
    const notes = [node[NOT_CARRIED] ?? []].flat().filter((it) => typeof it === "string");
    const keys = Object.keys(objectIn(node.properties)).sort();
    const own = membersOf(type).find((member) => {
      return Object.keys(objectIn(member.properties)).sort().join() === keys.join();
    });
    const below = (part: Json | undefined, step: string, itsType?: Json): JsonObject =>
      tidy(part, [...path, step], isJsonObject(itsType) ? itsType : undefined);
    const result = scalarsOf(node, notes);

    if (typeof node.$ref === "string") result.$ref = referenceTo(node.$ref, path, type);
    if (node.not !== undefined) result.not = tidy(node.not, path);
    if (keys.length > 0) {
      // In the order of their names, as a type's are, so that moving a key makes no cell stale.
      const entries = keys.map((key) => {
        return [key, below(objectIn(node.properties)[key], key, objectIn(own?.properties)[key])];
      });
      result.properties = Object.fromEntries(entries) as JsonObject;
    }
    // Of a key that is transformed, or may be undefined, only TypeScript knows this.
    const required = new Set([(keys.length > 0 && own ? own : node).required ?? []].flat());
    if (required.size > 0) result.required = [...required].sort();
    const first = Array.isArray(node.items) ? node.items : node.prefixItems;
    const rest = Array.isArray(node.items) ? node.additionalItems : node.items;
    if (Array.isArray(first)) {
      const types = [own?.prefixItems ?? []].flat();
      result.prefixItems = first.map((item, at) => below(item, String(at), types[at]));
      if (own?.minItems !== undefined) result.minItems ??= own.minItems;
      if (!isJsonObject(rest)) result.maxItems ??= first.length;
    }
    if (isJsonObject(rest)) result.items = below(rest, "[]", own?.items);
    const { additionalProperties: others, propertyNames } = node;
    if (typeof others === "boolean") result.additionalProperties = others;
    else if (others) result.additionalProperties = below(others, "*", own?.additionalProperties);
    if (propertyNames && keys.length === 0) result.propertyNames = tidy(propertyNames, path);
    if (node.patternProperties) notes.push("keys that match a pattern");
    if (Array.isArray(node.allOf)) result.allOf = node.allOf.map((it) => tidy(it, path, type));
    // ArkType spells out the forms that a format has.
    const choices = result.format ? undefined : (node.anyOf ?? node.oneOf);
    if (Array.isArray(choices)) {
      const present = { anyOf: membersOf(type) };
      const members = choices
        .map((it) => tidy(it, path, type && (present.anyOf[1] ? present : present.anyOf[0])))
        // This is how `undefined` is spelt.
        .filter((member) => JSON.stringify(member) !== '{"not":{}}');
      Object.assign(
        result,
        members.length === 1 ? { ...members[0], ...result } : { anyOf: members },
      );
    }

    for (const what of notes) notCarried.add(noteAt(path, what));
    const saysNothing = Object.keys(result).every((key) => key === "description");
    if (!saysNothing || !type) return result;
    const filling = Object.fromEntries(
      Object.entries(type).filter(([key]) => key !== "$defs" && key !== "description"),
    );
    if (JSON.stringify(filling).includes('"$ref"')) Object.assign($defs, typedDefs);
    if (notes.length === 0 && Object.keys(filling).length > 0) {
      notCarried.add(noteAt(path, "any check beyond its type"));
    }
    return { ...filling, ...result };
  }

  const schema = tidy(root, [], typed?.schema);
  return {
    schema: Object.keys($defs).length > 0 ? { ...schema, $defs } : schema,
    notCarried: [...notCarried],
  };
}

function scalarsOf(node: JsonObject, notes: string[]): JsonObject {
  const entries = Object.entries(node).filter(([key, value]) => {
    // Every whole number of ours is a safe one.
    return (
      KEPT.has(key) && !(typeof value === "number" && Math.abs(value) >= Number.MAX_SAFE_INTEGER)
    );
  });
  const { format, pattern, ...others } = Object.fromEntries(entries);
  const known = typeof format === "string" ? (FORMAT_NAMES[format] ?? format) : undefined;
  if (known === undefined || !FORMATS.has(known)) {
    if (known !== undefined && known !== "regex" && !pattern) notes.push(`the format ${known}`);
    return pattern ? { ...others, pattern } : others;
  }
  return { type: "string", ...others, format: known };
}

function objectIn(json: Json | undefined): JsonObject {
  return isJsonObject(json) ? json : {};
}

function lastOf(pointer: string): string {
  return pointer.slice(pointer.lastIndexOf("/") + 1);
}
