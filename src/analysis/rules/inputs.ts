import type { Workflow } from "../../manifest/workflow.js";
import type { Entry } from "../../schema/schema.js";
import type { Span } from "../../syntax/source.js";
import type { Flow } from "../flow/flow.js";
import type { Place } from "../flow/graph.js";
import type { Reader } from "../flow/passages.js";
import type { State } from "../flow/state.js";

/**
 * How many findings of one rule come with a path and a near miss. Each costs a search of the graph,
 * and a path may be as long as the graph is large.
 */
export function mostExplained({ graph }: Flow): number {
  return Math.max(100, Math.floor(1_000_000 / graph.places.size));
}

/** A reader that some path reaches, with the map as it gets it. */
export interface Input {
  readonly place: Place;
  readonly reader: Reader;
  readonly state: State;
}

export function inputsOf(flow: Flow): Input[] {
  const inputs: Input[] = [];
  for (const place of flow.graph.order) {
    for (const reader of place.readers) {
      const state = flow.stateAt(place, reader.after);
      if (state) inputs.push({ place, reader, state });
    }
  }
  return inputs;
}

/** The key as the reader declares it; or the step's name, where that is in a file of its own. */
export function spanOfNeed(workflow: Workflow, reader: Reader, { span }: Entry): Span {
  const isElsewhere =
    workflow.steps.get(reader.name)?.kind === "workflow" && reader.role === "step";
  return span?.source === reader.span.source && !isElsewhere ? span : reader.span;
}
