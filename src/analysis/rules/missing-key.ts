import type { Workflow } from "../../manifest/workflow.js";
import { entryOf } from "../../schema/parts.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { producersAt } from "../available.js";
import type { Fault, MissingKey } from "../fault.js";
import type { Flow } from "../flow/flow.js";
import { ABSENT } from "../flow/possibilities.js";
import { trace } from "../flow/trace.js";
import { inputsOf, mostExplained, spanOfNeed, type Input } from "./inputs.js";

export function* missingKeys(workflow: Workflow, flow: Flow): Iterable<Fault> {
  let found = 0;
  for (const input of inputsOf(workflow, flow)) {
    const { reader, state } = input;
    for (const entry of reader.keys.entries) {
      const { key, optional } = entry;
      if (optional || !flow.factIn(state, key).includes(ABSENT)) continue;
      const span = spanOfNeed(workflow, reader, entry);
      const explanation = found++ < mostExplained(flow) ? explain(workflow, flow, input, key) : {};
      yield {
        code: "missing-key",
        span,
        cell: reader.name,
        key,
        role: reader.role,
        ...explanation,
      };
    }
  }
}

function explain(
  workflow: Workflow,
  flow: Flow,
  { place, reader, state }: Input,
  key: string,
): Partial<MissingKey> & Pick<Fault, "path" | "near"> {
  const shortest = trace(flow, place, reader, key, (possibility) => possibility === ABSENT);
  const possible = flow
    .keys()
    .filter((other) => flow.factIn(state, other).some(({ schema }) => schema));
  const available = possible.filter((other) => !flow.factIn(state, other).includes(ABSENT));
  const [elsewhere] = producersAt(workflow, reader.name, key);
  const unread = possible.filter((other) => !entryOf(reader.keys, other));
  const meant = elsewhere ? undefined : nearMiss(key, unread);
  const [near] = meant === undefined ? [] : producersAt(workflow, reader.name, meant);
  return { path: shortest?.path, mayOmit: shortest?.producer, available, elsewhere, meant, near };
}
