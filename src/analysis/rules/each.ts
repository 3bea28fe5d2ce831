import {
  hasEach,
  itemInputOf,
  itemOutcomesOf,
  OUTCOME_KEY,
  type EachStep,
} from "../../manifest/each.js";
import { SUCCESS_LABELS } from "../../manifest/outcomes.js";
import type { Mention, Workflow } from "../../manifest/workflow.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { EachFlaw, Fault } from "../fault.js";
import { isSignal } from "../flow/effects.js";
import { outputOf } from "../flow/flow.js";
import { isFailureEdge } from "../flow/passages.js";

/** What is wrong with an `each` in itself. Its list and its results are judged as any key is. */
export function* eachFaults({ steps }: Workflow): Iterable<Fault> {
  for (const step of [...steps.values()].filter(hasEach)) {
    for (const [{ name, span }, flaw] of [...flawsOfNames(step), ...flawsOfResults(step)]) {
      yield { code: "bad-each", span, cell: step.name, key: name, flaw };
    }
  }
}

type Flaws = Iterable<[Mention, EachFlaw]>;

function* flawsOfNames(step: EachStep): Flaws {
  const { of, as, into } = step.each;
  for (const key of [of, as, into]) if (isSignal(key.name)) yield [key, { kind: "reserved" }];
  const keys = itemInputOf(step).entries.map(({ key }) => key);
  if (as.name === of.name || as.name === into.name) yield [as, { kind: "same-name" }];
  else if (!keys.includes(as.name))
    yield [as, { kind: "unread", keys, meant: nearMiss(as.name, keys) }];
}

function* flawsOfResults(step: EachStep): Flaws {
  const { into, pick } = step.each;
  const [dispatch] = step.dispatches;
  if (step.kind === "workflow" && dispatch) yield [dispatch.label, { kind: "dispatched" }];
  const all = itemOutcomesOf(step, outputOf);
  if (!all) return;
  const outcomes = all.flatMap(({ label }) => label ?? []);
  const routed = step.edges.find((edge) => {
    const label = edge.label?.name ?? SUCCESS_LABELS.each;
    return label !== SUCCESS_LABELS.each && outcomes.includes(label) && !isFailureEdge(step, edge);
  });
  if (routed?.label) yield [routed.label, { kind: "routed", into: into.name }];

  const entries = all.flatMap((outcome) => outcome.entries);
  const keys = entries.filter(({ optional }) => !optional).map(({ key }) => key);
  if (all.length > 1 && pick) yield [pick, { kind: "loses-outcomes", outcomes }];
  else if (all.length > 1 && entries.some(({ key }) => key === OUTCOME_KEY))
    yield [into, { kind: "outcome-taken", outcomes }];
  else if (pick && !keys.includes(pick.name))
    yield [pick, { kind: "not-given", keys, meant: nearMiss(pick.name, keys) }];
}
