import {
  everyPartOf,
  isAggregate,
  isArithmetic,
  type Expression,
  type Predicate,
} from "../../manifest/predicate.js";
import type { Workflow } from "../../manifest/workflow.js";
import { entryOf, unionOf } from "../../schema/parts.js";
import type { Schema } from "../../schema/schema.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { producersAt } from "../available.js";
import { typesIn } from "../expression-types.js";
import type { Fault } from "../fault.js";
import { nameIn } from "../flow/conditions.js";
import { isSignal, type Producer } from "../flow/effects.js";
import type { Flow } from "../flow/flow.js";
import type { Place } from "../flow/graph.js";
import { ABSENT, type Fact } from "../flow/possibilities.js";
import { keysTestedBy } from "../flow/tested-keys.js";
import { faultsOfPart } from "./expressions.js";
import { mostExplained } from "./inputs.js";

export function* predicateFaults(workflow: Workflow, flow: Flow): Iterable<Fault> {
  let found = 0;
  for (const place of flow.graph.places.values()) {
    const { step, name: cell } = place;
    if (!step || step.dispatches.length === 0) continue;
    const reported: string[] = [];

    for (const { predicate } of step.dispatches) {
      const opaque = everyPartOf(predicate.body).find((part) => part.kind === "opaque");
      if (opaque) yield { code: "opaque-predicate", span: predicate.span, cell, form: opaque.name };
      for (const fault of typeFaultsOf(predicate, place, flow)) yield { ...fault, cell };
      for (const { key, span } of keysTestedBy(predicate)) {
        if (isSignal(key) || reported.includes(key)) continue;
        if (!isNeverThere(key, place, flow)) continue;
        reported.push(key);
        const others =
          found++ < mostExplained(flow)
            ? flow.keys().filter((other) => !isNeverThere(other, place, flow))
            : [];
        const meant = nearMiss(key, others);
        const near = meant === undefined ? undefined : producerFor(workflow, place, meant);
        yield { code: "unproduced-key", span, cell, key, meant, near };
      }
    }
  }
}

/** Whose value a dispatch gets: its own step's, or else one from before. */
function producerFor(
  workflow: Workflow,
  { name, successes }: Place,
  key: string,
): Producer | undefined {
  for (const effect of successes.flatMap(({ produced }) => produced)) {
    const entry = effect.kind === "write" && entryOf(effect.keys, key);
    if (entry) return { step: effect.by, entry };
  }
  return producersAt(workflow, name, key)[0];
}

/** In its calculations and its loops. What it compares, narrowing judges. */
function typeFaultsOf(predicate: Predicate, place: Place, flow: Flow): Fault[] {
  const parts = everyPartOf(predicate.body);
  const judged = parts.filter((part) => {
    if (part.kind === "get") return part.from.kind === "variable" || part.from.kind === "get";
    if (part.kind !== "call") return part.kind === "loop";
    return isArithmetic(part.operator) || isAggregate(part.operator);
  });
  if (judged.length === 0) return [];
  const known = new Map<Expression, Schema>();
  for (const part of parts) {
    const key =
      part.kind === "get" && part.from.kind === "data" && !part.fallback && nameIn(part.key);
    const facts = key ? factsForDispatches(key, place, flow) : [];
    if (facts.length === 0 || facts.some((fact) => fact.length === 0)) continue;
    const schemas = facts.flat().flatMap(({ schema }) => schema ?? []);
    if (schemas.length > 0) known.set(part, unionOf(schemas));
  }
  const typeOf = typesIn(predicate.body, known);
  return judged.flatMap((part) => {
    const faults = faultsOfPart(part, predicate, typeOf);
    if (part.kind !== "get" || part.from.kind !== "get") return faults;
    // A dispatch may ask for a key that is not there, so only one that looks misspelt is reported.
    return faults.flatMap((it) =>
      it.code === "unknown-field" && it.meant ? { ...it, mayBeAbsent: true } : [],
    );
  });
}

/** Whether the key is absent for the step's dispatches, whatever the path and the outcome. */
function isNeverThere(key: string, place: Place, flow: Flow): boolean {
  if (!flow.stateAt(place)) return false;
  return factsForDispatches(key, place, flow).every((it) => it.length === 1 && it[0] === ABSENT);
}

/** What the key may be for the step's dispatches, after each outcome. */
function factsForDispatches(key: string, place: Place, flow: Flow): Fact[] {
  const state = flow.stateAt(place);
  if (!state) return [];
  return place.successes.map(({ produced }) => {
    return produced.reduce(
      (fact, effect) => flow.factAfter(effect, key, fact),
      flow.factIn(state, key),
    );
  });
}
