import { isEdn } from "../../syntax/spelling.js";
import { accepts } from "../accepts.js";
import { plain } from "../multi.js";
import { entryOf, isBareMap, keepsOtherKeys } from "../parts.js";
import { ANY, type MapSchema, type Schema } from "../schema.js";
import type { Value } from "../value.js";
import { mapOfSize, mapWith, sampleOf } from "./samples.js";
import { fitBySamples, fitValue, sizeOutside } from "./scalars.js";
import { type Compare, type Fit, FITS, shownBy, TOO_LITTLE, within, worstOf } from "./verdict.js";

type MapOf = Schema & { readonly kind: "map-of" };

/** A run lets no key through that the producer does not declare, unless it is open or declares none. */
export function fitMaps(
  producer: MapSchema | MapOf,
  reader: MapSchema | MapOf,
  compare: Compare,
): Fit {
  if (producer.kind === "map-of") {
    return reader.kind === "map"
      ? mapOfToMap(producer, reader, compare)
      : mapOfToMapOf(producer, reader, compare);
  }
  if (isBareMap(producer)) {
    const fit = fitMaps({ kind: "map-of", key: ANY, value: ANY }, reader, compare);
    return fit.verdict === "fits" ? FITS : TOO_LITTLE;
  }
  const ofDeclared =
    reader.kind === "map"
      ? mapToMap(producer, reader, compare)
      : mapToMapOf(producer, reader, compare);
  if (!keepsOtherKeys(producer) || ofDeclared.verdict === "mismatch") return ofDeclared;
  const takesOthers =
    reader.kind === "map" ? !reader.closed : reader.max === undefined && takesAnyEntry(reader);
  return takesOthers ? ofDeclared : TOO_LITTLE;
}

function takesAnyEntry({ key, value }: MapOf): boolean {
  const keys = plain(key);
  const isText = keys.kind === "string" && keys.min === undefined && keys.max === undefined;
  const isName = keys.kind === "keyword" && !keys.qualified;
  return plain(value).kind === "any" && (keys.kind === "any" || isText || isName);
}

function mapToMap(producer: MapSchema, reader: MapSchema, compare: Compare): Fit {
  const wanted = worstOf(reader.entries, ({ key, optional, schema }) => {
    const given = entryOf(producer, key);
    if (!given && keepsOtherKeys(producer)) {
      const isAnything = optional && plain(schema).kind === "any";
      return isAnything ? FITS : within(TOO_LITTLE, (whole) => whole, key);
    }
    if (!optional && (!given || given.optional)) {
      return within(shownBy(mapWith(producer)), (whole) => whole, key);
    }
    if (!given) return FITS;
    return within(compare(given.schema, schema), (value) => mapWith(producer, [key, value]), key);
  });
  const extra = reader.closed && producer.entries.find(({ key }) => !entryOf(reader, key));
  if (!extra || wanted.verdict === "mismatch") return wanted;
  return within(
    shownBy(sampleOf(extra.schema)),
    (it) => mapWith(producer, [extra.key, it]),
    extra.key,
  );
}

function mapToMapOf(producer: MapSchema, reader: MapOf, compare: Compare): Fit {
  const { entries } = producer;
  const required = entries.filter(({ optional }) => !optional);
  const size = sizeOutside({ min: required.length, max: entries.length }, reader);
  if (size !== undefined) {
    const all = entries.map((entry) => ({ ...entry, optional: false }));
    return shownBy(mapWith(size === required.length ? producer : { ...producer, entries: all }));
  }
  return worstOf(entries, ({ key, schema, span }) => {
    const around = (value: Value | undefined): Value | undefined =>
      value && mapWith(producer, [key, value]);
    // In YAML and JSON, a key is as much a string as a keyword.
    const text: Value = { kind: "string", value: key };
    const name = !(span && isEdn(span)) && !accepts(reader.key, keyword(key)) ? text : keyword(key);
    const ofKey = within(fitValue(name, reader.key), () => around(sampleOf(schema)), key);
    return worstOf([ofKey, within(compare(schema, reader.value), around, key)], (fit) => fit);
  });
}

function mapOfToMapOf(producer: MapOf, reader: MapOf, compare: Compare): Fit {
  const size = sizeOutside(producer, reader);
  if (size !== undefined) return shownBy(mapOfSize(producer, size));
  if (producer.max === 0) return FITS;
  const least = Math.max(1, producer.min ?? 0);
  return worstOf(["key", "value"] as const, (part) => {
    return within(compare(producer[part], reader[part]), (it) =>
      mapOfSize(producer, least, { [part]: it }),
    );
  });
}

function mapOfToMap(producer: MapOf, reader: MapSchema, compare: Compare): Fit {
  const least = Math.max(1, producer.min ?? 0);
  const wanted = worstOf(reader.entries, ({ key, optional, schema }) => {
    const spellings: Value[] = [keyword(key), { kind: "string", value: key }];
    const spelling = spellings.find((it) => accepts(producer.key, it) !== false);
    if (!spelling) return optional ? FITS : shownBy(sampleOf(producer));
    const around = (value: Value): Value | undefined =>
      mapOfSize(producer, least, { key: spelling, value });
    const fit = within(compare(producer.value, schema), around, key);
    return optional || fit.verdict === "mismatch" ? fit : refusedBy(reader, producer);
  });
  return reader.closed && wanted.verdict !== "mismatch" ? refusedBy(reader, producer) : wanted;
}

/** A dictionary promises no key, and rules none out. One of `:any` is a bare map by another name. */
function refusedBy(reader: MapSchema, dictionary: MapOf): Fit {
  return plain(dictionary.value).kind === "any" ? TOO_LITTLE : fitBySamples(dictionary, reader);
}

function keyword(value: string): Value {
  return { kind: "keyword", value };
}
