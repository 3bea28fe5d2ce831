import { everyPartOf } from "../../manifest/predicate.js";
import type { Workflow } from "../../manifest/workflow.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Fault } from "../fault.js";
import { isSignal } from "../flow/effects.js";
import type { Flow } from "../flow/flow.js";
import type { Place } from "../flow/graph.js";
import { ABSENT } from "../flow/possibilities.js";
import { keysTestedBy } from "../flow/tested-keys.js";
import { mostExplained } from "./inputs.js";

export function* predicateFaults(_workflow: Workflow, flow: Flow): Iterable<Fault> {
  let found = 0;
  for (const place of flow.graph.places.values()) {
    const { step, name: cell } = place;
    if (!step || step.dispatches.length === 0) continue;
    const reported: string[] = [];

    for (const { predicate } of step.dispatches) {
      const opaque = everyPartOf(predicate.body).find((part) => part.kind === "opaque");
      if (opaque) yield { code: "opaque-predicate", span: predicate.span, cell, form: opaque.name };
      for (const { key, span } of keysTestedBy(predicate)) {
        if (isSignal(key) || reported.includes(key)) continue;
        if (!isNeverThere(key, place, flow)) continue;
        reported.push(key);
        const others =
          found++ < mostExplained(flow)
            ? flow.keys().filter((other) => !isNeverThere(other, place, flow))
            : [];
        yield { code: "unproduced-key", span, cell, key, meant: nearMiss(key, others) };
      }
    }
  }
}

/** Whether the key is absent for the step's dispatches, whatever the path and the outcome. */
function isNeverThere(key: string, place: Place, flow: Flow): boolean {
  const state = flow.stateAt(place);
  if (!state) return false;
  return place.successes.every(({ produced }) => {
    let fact = flow.factIn(state, key);
    for (const effect of produced) fact = flow.factAfter(effect, key, fact);
    return fact.length === 1 && fact[0] === ABSENT;
  });
}
