import type { Workflow } from "../../manifest/workflow.js";
import { brandClash, type BrandClash } from "../../schema/brands.js";
import { fit, type Fit } from "../../schema/fit.js";
import { areAlike } from "../../schema/fit/alike.js";
import { fitInRun, stillFitsAsJson } from "../../schema/fit/json.js";
import { entryOf, fieldAt, partsWithin } from "../../schema/parts.js";
import { mapsAt } from "../../schema/rest.js";
import type { Schema } from "../../schema/schema.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Fault } from "../fault.js";
import type { Producer } from "../flow/effects.js";
import type { Flow } from "../flow/flow.js";
import type { Possibility } from "../flow/possibilities.js";
import { trace } from "../flow/trace.js";
import { inputsOf, mostExplained, spanOfNeed } from "./inputs.js";

const CODES = {
  mismatch: "type-mismatch",
  unproven: "type-unproven",
  "int-as-double": "int-as-double",
} as const;

/** Every value that can reach a reader, against the reader's schema for its key. */
export function* misfits(workflow: Workflow, flow: Flow): Iterable<Fault> {
  let found = 0;
  // An `each` takes a list of any kind, and its outcomes may be read as strings or as keywords.
  const lists = new Set(
    [...workflow.steps.values()].flatMap(({ each }) =>
      each ? [each.of.name, each.into.name] : [],
    ),
  );

  for (const { place, reader, state } of inputsOf(workflow, flow)) {
    for (const entry of reader.keys.entries) {
      const { key, schema: wanted } = entry;
      const fact = flow.factIn(state, key);
      if (fact.every((possibility) => isSpeltAs(wanted, possibility))) continue;
      const clashOf = (possibility: Possibility): BrandClash | undefined =>
        clashInto(wanted, possibility);
      const brandFault = (isCulprit: (it: Possibility) => boolean): Fault | undefined => {
        const first = fact.find(isCulprit);
        const isExplained = first && found++ < mostExplained(flow);
        const shortest = isExplained ? trace(flow, place, reader, key, isCulprit) : undefined;
        const clash = first && clashOf(shortest?.possibility ?? first);
        if (!clash) return undefined;
        return {
          code: clash.given === undefined ? "brand-unproven" : "brand-mismatch",
          span: spanOfNeed(workflow, reader, entry),
          cell: reader.name,
          key,
          path: shortest?.path,
          role: reader.role,
          clash,
          producer: shortest?.producer,
        };
      };
      const misread = brandFault((it) => clashOf(it)?.given !== undefined);
      if (misread) {
        yield misread;
        continue;
      }
      const fits = new Map<Possibility, Fit>();
      const fitOf = (possibility: Possibility): Fit => {
        const known = fits.get(possibility) ?? fitInto(wanted, possibility);
        fits.set(possibility, known);
        return known;
      };
      const reported = new Set<Fit["verdict"]>(["fits"]);
      for (const first of fact) {
        const { verdict } = fitOf(first);
        if (reported.has(verdict)) continue;
        reported.add(verdict);
        const isAlike = (other: Possibility): boolean => fitOf(other).verdict === verdict;
        const shortest =
          found++ < mostExplained(flow) ? trace(flow, place, reader, key, isAlike) : undefined;
        const culprit = shortest?.possibility ?? first;
        const misfit = fitOf(culprit);
        const given = (culprit.declared ?? culprit).schema;
        if (misfit.verdict === "fits" || !given) continue;
        const inside = misfit.inside.length > 0 ? misfit.inside : wayToMisfit(given, wanted);
        yield {
          code: CODES[misfit.verdict],
          span: spanOfNeed(workflow, reader, entry),
          cell: reader.name,
          key,
          path: shortest?.path,
          role: reader.role,
          fit: misfit,
          wanted,
          given,
          producer: shortest?.producer,
          inside,
          ...nearKeyIn(shortest?.producer, wanted, inside),
        };
      }
      if (reported.size > 1) continue;
      // What a workflow is given comes from outside, and gets its brand at this border.
      const unbranded = brandFault((it) => !it.isGiven && clashOf(it) !== undefined);
      if (unbranded) yield unbranded;
      const excluded = fact.find((it) => failsAsJson(wanted, it));
      const blurred = excluded ?? fact.find((it) => !lists.has(key) && fitsOnlyAsJson(wanted, it));
      if (!blurred?.schema) continue;
      const span = spanOfNeed(workflow, reader, entry);
      const [given, fitsIn] = [blurred.schema, excluded ? "malli" : "json"] as const;
      yield { code: "same-in-json", span, cell: reader.name, key, wanted, given, fitsIn };
    }
  }
}

const DEEPEST = 8;

/** The first key that is read and is not given as it is read, through lists and intersections. */
function wayToMisfit(given: Schema, wanted: Schema, depth = 0): string[] {
  const [[has, other], [needs, another]] = [mapsAt(given, []), mapsAt(wanted, [])];
  if (!has?.entries.length || !needs || other || another || depth > DEEPEST) return [];
  for (const { key, optional, schema } of needs.entries) {
    const entry = entryOf(has, key);
    if (!optional && (entry?.optional ?? true)) return [key];
    if (entry && fitInRun(entry.schema, schema).verdict !== "fits")
      return [key, ...wayToMisfit(entry.schema, schema, depth + 1)];
  }
  return [];
}

/** Where a key further in is not given: the one beside it that is spelt nearly so, and is not read. */
function nearKeyIn(
  producer: Producer | undefined,
  wanted: Schema,
  inside: readonly string[],
): { meant?: string; near?: Producer } {
  const [path, key] = [inside.slice(0, -1), inside.at(-1)];
  if (!producer || key === undefined || fieldAt(producer.entry.schema, inside)) return {};
  const unread = mapsAt(producer.entry.schema, path)
    .flatMap(({ entries }) => entries)
    .filter((entry) => !fieldAt(wanted, [...path, entry.key]));
  const meant = nearMiss(
    key,
    unread.map((it) => it.key),
  );
  const entry = unread.find((it) => it.key === meant);
  return entry ? { meant, near: { step: producer.step, entry } } : {};
}

/** Narrowing may leave out the alternative that clashes, but does not keep the brands of the rest. */
function clashInto(wanted: Schema, { schema, declared }: Possibility): BrandClash | undefined {
  const own = schema && brandClash(schema, wanted);
  return own && declared ? clashInto(wanted, declared) : own;
}

function isSpeltAs(wanted: Schema, possibility: Possibility): boolean {
  const { schema } = possibility.declared ?? possibility;
  return !schema || areAlike(schema, wanted);
}

function failsAsJson(wanted: Schema, { schema, declared }: Possibility): boolean {
  const fails = schema !== undefined && !stillFitsAsJson(schema, wanted);
  return fails && (!declared || failsAsJson(wanted, declared));
}

/** Of a possibility that fits. A UUID or a time is a string to everyone, and a keyword is not. */
function fitsOnlyAsJson(wanted: Schema, { schema, declared }: Possibility): boolean {
  if (
    !schema ||
    areAlike(schema, wanted) ||
    (declared && fit(declared.schema ?? schema, wanted).verdict === "fits")
  )
    return false;
  const isText = [...partsWithin(schema)].some(({ kind }) => kind === "uuid" || kind === "inst");
  return !isText && fit(schema, wanted).verdict === "mismatch";
}

function fitInto(wanted: Schema, { schema, declared }: Possibility): Fit {
  // Narrowing can make a schema harder to reason about, and never makes it fit worse.
  const ofDeclared = declared && fitInto(wanted, declared);
  if (!schema || ofDeclared?.verdict === "fits") return { verdict: "fits" };
  const own = fitInRun(schema, wanted);
  // A bound that only a predicate supplies is no range that the producer declared.
  const saysTooLittle = ofDeclared?.verdict === "unproven" && schema.kind !== "enum";
  return own.verdict === "mismatch" && saysTooLittle ? ofDeclared : own;
}
