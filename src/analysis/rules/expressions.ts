/** What is wrong within one predicate: a key that is not there, or a value of the wrong type. */
import { FALSY } from "../../manifest/javascript/truth.js";
import { keyOf } from "../../manifest/operations.js";
import {
  everyPartOf,
  isAggregate,
  isArithmetic,
  isRoot,
  type Expression,
  type Predicate,
} from "../../manifest/predicate.js";
import { describePart } from "../../manifest/rules.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { listedValues } from "../../schema/parts.js";
import type { Schema } from "../../schema/schema.js";
import { toJson } from "../../schema/value.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Span } from "../../syntax/source.js";
import {
  alternativesOf,
  itemTypeOf,
  lookedUp,
  sortsOf,
  type Sort,
  type TypeOf,
} from "../expression-types.js";
import type { Fault } from "../fault.js";

type Call = Expression & { kind: "call" };

const ORDERINGS = ["<", "<=", ">", ">="];

/** The faults that lie in this part itself, and not in those inside it. */
export function faultsOfPart(part: Expression, predicate: Predicate, typeOf: TypeOf): Fault[] {
  const placeOf = (it: Expression): Span => {
    const spans = everyPartOf(it).flatMap((inner) => ("span" in inner && inner.span) || []);
    return spans[0] ?? predicate.span;
  };
  const named = (it: Expression): string => describePart(it, predicate);

  function lookUp(get: Expression & { kind: "get" }): Fault[] {
    const { schemas, keys } = lookedUp(get, typeOf);
    if (schemas.length > 0) return [];
    const name = keyOf(toJson(get.key));
    const holder = named(get.from);
    return [
      { code: "unknown-field", span: get.span, holder, name, keys, meant: nearMiss(name, keys) },
    ];
  }

  function need(operand: Expression | undefined, wanted: Sort[], ofItems = false): Fault[] {
    if (!operand) return [];
    const sorts = sortsOf(ofItems ? itemTypeOf(typeOf(operand)) : typeOf(operand));
    if (overlap(sorts, wanted)) return [];
    const subject = `${ofItems ? "An item of " : ""}${named(operand)}`;
    return [
      {
        code: "mistyped-predicate",
        span: placeOf(operand),
        flaw: { kind: "wrong", subject, sorts, wanted },
      },
    ];
  }

  /** `type` is that of the subject, or of its items. */
  function compare(subject: Expression, other: Expression, type = typeOf(subject)): Fault[] {
    const otherType: Schema =
      other.kind === "literal" ? { kind: "enum", values: [other.value] } : typeOf(other);
    const sorts = [sortsOf(type), sortsOf(otherType)] as const;
    if (overlap(...sorts)) return [];
    const sides = [named(subject), named(other)] as const;
    return [
      {
        code: "mistyped-predicate",
        span: placeOf(subject),
        flaw: { kind: "unlike", sides, sorts },
      },
    ];
  }

  function equate(subject: Expression, other: Expression, type = typeOf(subject)): Fault[] {
    const unlike = compare(subject, other, type);
    const values = valuesOf(type);
    if (unlike.length > 0 || other.kind !== "literal" || subject.kind === "literal" || !values)
      return unlike;
    const value = toJson(other.value);
    if (typeof value !== "string" || values.some((it) => jsonEquals(it, value))) return [];
    const names = values.filter((it) => typeof it === "string");
    const flaw = {
      kind: "never",
      subject: named(subject),
      value,
      names,
      meant: nearMiss(value, names),
    } as const;
    return [{ code: "mistyped-predicate", span: placeOf(other), flaw }];
  }

  function membership(whole: Expression, item: Expression): Fault[] {
    if (whole.kind === "literal" && "items" in whole.value) {
      if (jsonEquals(whole.value, FALSY)) return [];
      return whole.value.items.flatMap((value) =>
        equate(item, { kind: "literal", value, span: whole.span }),
      );
    }
    if (isRoot(whole) && item.kind === "literal" && item.span) {
      return lookUp({ kind: "get", from: whole, key: item.value, span: item.span });
    }
    const isList = sortsOf(typeOf(whole)).join() === "list";
    return isList ? equate(whole, item, itemTypeOf(typeOf(whole))) : [];
  }

  function operation({ operator, args }: Call): Fault[] {
    const [first, second] = args;
    const pairs = args.slice(1).map((arg, at) => [args[at] ?? arg, arg] as const);
    if (isArithmetic(operator) || ["pos?", "neg?", "zero?"].includes(operator)) {
      return args.flatMap((arg) => need(arg, ["number"]));
    }
    if (isAggregate(operator)) {
      const numbers = args.slice(0, -1).flatMap((arg) => need(arg, ["number"]));
      return [...numbers, ...need(args.at(-1), ["list"]), ...need(args.at(-1), ["number"], true)];
    }
    if (ORDERINGS.includes(operator)) {
      const wrong = args.flatMap((arg) => need(arg, ["number", "string"]));
      return wrong.length > 0 ? wrong : pairs.flatMap(([a, b]) => compare(a, b));
    }
    if (operator === "=" || operator === "not=") {
      return pairs.flatMap(([a, b]) => (a.kind === "literal" ? equate(b, a) : equate(a, b)));
    }
    if (["count", "empty?", "seq"].includes(operator))
      return need(first, ["list", "string", "map"]);
    if (!first || !second) return [];
    const isText = sortsOf(typeOf(first)).join() === "string";
    switch (operator) {
      case "at": {
        const isList = sortsOf(typeOf(first)).join() === "list";
        return [...need(first, ["list", "map"]), ...(isList ? need(second, ["number"]) : [])];
      }
      case "contains?":
        return [...need(first, ["list", "map"]), ...membership(first, second)];
      case "includes":
        return isText
          ? need(second, ["string"])
          : [...need(first, ["list", "string"]), ...membership(first, second)];
      case "startsWith":
      case "endsWith":
        return args.flatMap((arg) => need(arg, ["string"]));
      default:
        return [];
    }
  }

  if (part.kind === "get") return lookUp(part);
  if (part.kind === "loop") return need(part.list, ["list"]);
  return part.kind === "call" ? operation(part) : [];
}

/** Where either side is not known, they may. */
function overlap(one: readonly Sort[], other: readonly Sort[]): boolean {
  return one.length === 0 || other.length === 0 || one.some((sort) => other.includes(sort));
}

/** All the values of a schema that lists them, as a run has them. */
function valuesOf(schema: Schema): unknown[] | undefined {
  const lists = alternativesOf(schema).map(listedValues);
  return lists.every((list) => list !== undefined)
    ? lists.flat().map((it) => toJson(it))
    : undefined;
}
