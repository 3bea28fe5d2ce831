import { isNumberSchema } from "./bounds.js";
import { fitIntersection, fitIntoUnion, fitOutside, fitUnion } from "./fit/logic.js";
import { fitMaps } from "./fit/maps.js";
import { fitBySamples, fitNumbers, fitText, fitValue } from "./fit/scalars.js";
import { fitSequences, isSequence } from "./fit/sequences.js";
import { type Compare, type Fit, FITS, TOO_LITTLE, UNDECIDED, worstOf } from "./fit/verdict.js";
import { plain, type PlainSchema } from "./multi.js";
import { isFaulty, listedValues } from "./parts.js";
import type { Schema } from "./schema.js";

export type { Fit };

const MOST_STEPS = 20_000;
const DEEPEST = 150;

/** Does the reader take every value that the producer may give? "fits" is said only with proof. */
export function fit(producer: Schema, reader: Schema): Fit {
  const underWay: (readonly [Schema, Schema])[] = [];
  let steps = 0;
  const compare: Compare = (left, right) => {
    const [given, wanted] = [plain(left), plain(right)];
    if (given === wanted || wanted.kind === "any" || isFaulty(given) || isFaulty(wanted))
      return FITS;
    // Recursive schemas fit if nothing goes wrong before the same question comes round again.
    if (underWay.some(([a, b]) => a === given && b === wanted)) return FITS;
    if (++steps > MOST_STEPS || underWay.length > DEEPEST) return UNDECIDED;
    underWay.push([given, wanted]);
    const result = compareOnce(given, wanted, compare);
    underWay.pop();
    return result;
  };
  return compare(producer, reader);
}

function compareOnce(given: PlainSchema, wanted: PlainSchema, compare: Compare): Fit {
  if (given.kind === "or") return fitUnion(given, wanted, compare);
  const values = listedValues(given);
  if (values) return worstOf(values, (value) => fitValue(value, wanted));
  if (isNumberSchema(given)) return fitNumbers(given, wanted);
  if (wanted.kind === "and") return worstOf(wanted.members, (member) => compare(given, member));
  if (given.kind === "and") return fitIntersection(given, wanted, compare);
  if (wanted.kind === "or") return fitIntoUnion(given, wanted, compare);
  if (given.kind === "opaque" || wanted.kind === "opaque") {
    const isSame =
      given.kind === "opaque" &&
      wanted.kind === "opaque" &&
      given.text === wanted.text &&
      (!given.text.includes("$ref") ||
        given.enforcer?.references() === wanted.enforcer?.references());
    return isSame ? FITS : UNDECIDED;
  }
  if (wanted.kind === "not") return fitOutside(given, wanted.schema, compare);
  if (given.kind === "any" || given.kind === "not") return TOO_LITTLE;
  if (given.kind === "string" || given.kind === "pattern") return fitText(given, wanted);
  if (isMap(given) && isMap(wanted)) return fitMaps(given, wanted, compare);
  if (isSequence(given) && isSequence(wanted)) return fitSequences(given, wanted, compare);
  if (given.kind === "inst" && wanted.kind === "inst") {
    return wanted.byJsonSchema && !(given.byJsonSchema ?? given.asDate) ? UNDECIDED : FITS;
  }
  const needsNamespace = wanted.kind === "keyword" && wanted.qualified;
  const lacksNamespace = needsNamespace && given.kind === "keyword" && !given.qualified;
  return given.kind === wanted.kind && !lacksNamespace ? FITS : fitBySamples(given, wanted);
}

function isMap(schema: Schema): schema is Schema & { kind: "map" | "map-of" } {
  return schema.kind === "map" || schema.kind === "map-of";
}
