import type { Workflow } from "../../manifest/workflow.js";
import { entryOf } from "../../schema/parts.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Span } from "../../syntax/source.js";
import { producersAt } from "../available.js";
import type { Fault } from "../fault.js";
import type { Flow } from "../flow/flow.js";
import { ABSENT } from "../flow/possibilities.js";
import { inputsOf } from "./inputs.js";

/** An optional key that nothing in the workflow gives. Its author may expect it from the caller. */
export function* neverGiven(workflow: Workflow, flow: Flow): Iterable<Fault> {
  const written = new Set(flow.keys());
  for (const { reader, state } of inputsOf(workflow, flow)) {
    if (workflow.steps.get(reader.name)?.kind !== "cell") continue;
    for (const { key, optional, span } of reader.keys.entries) {
      if (!optional || !span || written.has(key) || !expectsGiver(workflow, flow, span)) continue;
      if (!flow.factIn(state, key).includes(ABSENT)) continue;
      const unread = [...written].filter((other) => {
        return !entryOf(reader.keys, other) && flow.factIn(state, other).some((it) => it.schema);
      });
      const meant = nearMiss(key, unread);
      const [near] = meant === undefined ? [] : producersAt(workflow, reader.name, meant);
      yield { code: "never-given", span, cell: reader.name, key, meant, near };
    }
  }
}

/**
 * Whether the workflow must give an optional key that is declared there. A resume may give any key, and
 * a cell from another file may have its key for another workflow.
 */
export function expectsGiver(workflow: Workflow, { graph }: Flow, { source }: Span): boolean {
  return source === workflow.span.source && !graph.order.some(({ name }) => name === "halt");
}
