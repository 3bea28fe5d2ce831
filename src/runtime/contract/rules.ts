import { outputKeysOf, type Predicate } from "../../manifest/predicate.js";
import type { MapSchema } from "../../schema/schema.js";
import { Layer, type Data } from "../data.js";
import { testOf } from "./predicate.js";

/** Gives the text of the first rule that does not hold. */
export function checkOf(rules: readonly Predicate[]): (names: Data) => string | undefined {
  const tests = rules.map((rule) => ({ rule, test: testOf(rule) }));
  return (names) =>
    tests.find(({ test }) => {
      try {
        return test(new Layer(names)) === false;
      } catch {
        return true;
      }
    })?.rule.text;
}

export function appliesTo(rule: Predicate, { entries }: MapSchema): boolean {
  return outputKeysOf(rule).every((key) => entries.some((entry) => entry.key === key));
}
