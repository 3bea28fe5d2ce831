import type { Value } from "../../schema/value.js";
import { isAggregate, isArithmetic, type Expression } from "../predicate.js";

/** What JavaScript takes for false. In Clojure only the first two are. */
export const FALSY: Value = {
  kind: "set",
  items: [
    { kind: "nil" },
    { kind: "boolean", value: false },
    { kind: "int", value: 0 },
    { kind: "string", value: "" },
  ],
};

/** Whether the expression gives true or false and nothing else, so that both languages agree on it. */
export function isBoolean(expression: Expression): boolean {
  if (expression.kind === "literal") return expression.value.kind === "boolean";
  if (expression.kind === "loop") return ["every", "some"].includes(expression.operator);
  if (expression.kind !== "call") return expression.kind === "opaque";
  const { operator, args } = expression;
  if (operator === "and" || operator === "or") return args.length > 0 && args.every(isBoolean);
  if (operator === "if") return args.slice(1).every(isBoolean);
  if (isArithmetic(operator) || isAggregate(operator)) return false;
  return !["count", "seq", "??", "at"].includes(operator);
}
