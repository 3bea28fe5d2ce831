import { hasEach } from "../../manifest/each.js";
import { opaqueFormsIn, testOf } from "../../manifest/evaluate.js";
import { DEFAULT_LABEL, edgeLabelled, routingOf } from "../../manifest/outcomes.js";
import type { Predicate } from "../../manifest/predicate.js";
import type { Step, Workflow } from "../../manifest/workflow.js";
import { isPlainObject } from "../../schema/json-equality.js";
import type { MapSchema } from "../../schema/schema.js";
import { toJson, type Value } from "../../schema/value.js";
import { canFail, doubtsAbout } from "../dispatch/prover.js";
import { dataFor, givenTo, resultsOf } from "../dispatch/situations.js";
import { dataToTry } from "../dispatch/witness.js";
import type { Fault } from "../fault.js";
import type { Flow } from "../flow/flow.js";

/** Data that fits the schemas, and on which a step's dispatches fail or pick no edge. */
export function* dispatchFaults(workflow: Workflow, flow: Flow): Iterable<Fault> {
  for (const place of flow.graph.order) {
    const { step: outer } = place;
    if (!outer || (outer.kind !== "join" && outer.dispatches.length === 0)) continue;
    const members = outer.kind === "join" ? outer.members : [];
    for (const step of [outer, ...members.flatMap(({ name }) => workflow.steps.get(name) ?? [])]) {
      const { predicates, hasDefault } = dispatchesOf(step);
      if (predicates.length === 0 || (hasDefault && !predicates.some(canFail))) continue;
      if (predicates.some(({ body }) => opaqueFormsIn(body).length > 0)) continue;
      const before = step === outer ? [] : givenTo(outer);
      const shown = resultsOf(step, workflow).flatMap(
        (effects) => dataFor(step, [...before, ...effects], place, flow) ?? [],
      );
      yield* faultsOf(step, shown, step !== outer || hasEach(step));
    }
  }
}

/** In the order in which a run tries them. */
export function dispatchesOf(step: Step): { predicates: Predicate[]; hasDefault: boolean } {
  if (step.kind === "cell" && step.dispatches.length > 0) {
    const { outcomes } = routingOf(step);
    const predicates = outcomes.flatMap(({ predicate }) => predicate ?? []);
    return { predicates, hasDefault: predicates.length < outcomes.length };
  }
  const predicates = step.kind === "unresolved" ? [] : step.dispatches.map((it) => it.predicate);
  return { predicates, hasDefault: edgeLabelled(step, DEFAULT_LABEL) !== undefined };
}

interface Shown {
  readonly value?: Value;
  readonly why?: string;
}

function faultsOf(step: Step, shown: readonly MapSchema[], isMember: boolean): Fault[] {
  const { predicates, hasDefault } = dispatchesOf(step);
  /** By the predicate that fails, or undefined where none holds. */
  const found = new Map<Predicate | undefined, Shown>();
  for (const data of shown) {
    if (hasDefault && predicates.every((it) => doubtsAbout([it], data).failing.size === 0))
      continue;
    const { failing, picked } = doubtsAbout(predicates, data);
    const doubts = new Map<Predicate | undefined, string | undefined>(failing);
    if (picked.has(undefined) && !hasDefault) doubts.set(undefined, undefined);
    const unshown = [...doubts].filter(([it]) => !found.get(it)?.value);
    const witnesses = unshown.length > 0 ? witnessesAgainst(predicates, data, doubts) : undefined;
    for (const [it, why] of unshown) found.set(it, witnesses?.get(it) ?? { why });
  }
  const cell = step.name;
  return [...found].map(([predicate, { value, why }]): Fault => {
    if (predicate) return { code: "failing-predicate", span: predicate.span, cell, value, why };
    const { span } = step.dispatches.at(-1)?.label ?? step;
    return { code: "unrouted-value", span, cell, value, isMember };
  });
}

/** Tries the predicates on data as a run does, until each wanted fault is shown. */
function witnessesAgainst(
  predicates: readonly Predicate[],
  data: MapSchema,
  wanted: ReadonlyMap<Predicate | undefined, unknown>,
): Map<Predicate | undefined, Shown> {
  const tests = predicates.map((predicate) => ({ predicate, test: testOf(predicate) }));
  const witnesses = new Map<Predicate | undefined, Shown>();
  for (const value of dataToTry(predicates, data)) {
    const map = toJson(value);
    const keys = new Map(isPlainObject(map) ? Object.entries(map) : []);
    const view = { get: (key: string) => keys.get(key), whole: () => map };
    let tried: Predicate | undefined;
    try {
      const holds = tests.some(({ predicate, test }) => {
        tried = predicate;
        return test(view);
      });
      if (!holds && wanted.has(undefined) && !witnesses.has(undefined))
        witnesses.set(undefined, { value });
    } catch (error) {
      if (!(error instanceof TypeError)) break;
      if (!witnesses.has(tried)) witnesses.set(tried, { value, why: error.message });
    }
    if (witnesses.size >= wanted.size) break;
  }
  return witnesses;
}
