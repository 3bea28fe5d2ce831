import type { Expression } from "../../manifest/predicate.js";
import type { Workflow } from "../../manifest/workflow.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Fault } from "../fault.js";
import { nameIn } from "../flow/conditions.js";
import { isSignal } from "../flow/effects.js";
import { type Flow, outputOf } from "../flow/flow.js";
import { successesOf } from "../flow/passages.js";
import { ABSENT } from "../flow/possibilities.js";
import type { State } from "../flow/state.js";
import { MOST_EXPLAINED } from "./inputs.js";

export function* predicateFaults({ steps }: Workflow, flow: Flow): Iterable<Fault> {
  let found = 0;
  for (const place of flow.graph.places.values()) {
    const { step, name: cell } = place;
    if (!step || step.dispatches.length === 0) continue;
    const seen: State[] = successesOf(step, { steps, outputOf }).flatMap(
      ({ produced }) => flow.stateAt(place, produced) ?? [],
    );
    const isNeverThere = (key: string): boolean =>
      seen.length > 0 &&
      seen.every(
        (state) => flow.factIn(state, key).length === 1 && flow.factIn(state, key)[0] === ABSENT,
      );
    const reported = new Set<string>();

    for (const { predicate } of step.dispatches) {
      const parts = partsOf(predicate.body);
      const opaque = parts.find((part) => part.kind === "opaque");
      if (opaque) yield { code: "opaque-predicate", span: predicate.span, cell, form: opaque.name };
      for (const part of parts) {
        if (part.kind !== "get" || part.from.kind !== "data") continue;
        const key = nameIn(part.key);
        if (key === undefined || isSignal(key) || reported.has(key) || !isNeverThere(key)) continue;
        reported.add(key);
        const others =
          found++ < MOST_EXPLAINED ? flow.keys().filter((other) => !isNeverThere(other)) : [];
        yield { code: "unproduced-key", span: part.span, cell, key, meant: nearMiss(key, others) };
      }
    }
  }
}

function partsOf(body: Expression): Expression[] {
  const parts = [body];
  for (const part of parts) {
    if (part.kind === "call") for (const arg of part.args) parts.push(arg);
    if (part.kind === "get") parts.push(part.from, ...(part.fallback ? [part.fallback] : []));
  }
  return parts;
}
