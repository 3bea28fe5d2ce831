import { exitsOfPlainEnd } from "../../manifest/exits.js";
import type { Workflow } from "../../manifest/workflow.js";
import { fit } from "../../schema/fit.js";
import type { Entry } from "../../schema/schema.js";
import type { Span } from "../../syntax/source.js";
import type { Flow } from "../flow/flow.js";
import type { Arc, Place } from "../flow/graph.js";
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

export function inputsOf(workflow: Workflow, flow: Flow): Input[] {
  const inputs: Input[] = [];
  for (const place of flow.graph.order) {
    for (const reader of workflow.outcomes ? withOutcomes(workflow, flow, place) : place.readers) {
      const state = flow.stateAt(place, reader.after);
      if (state) inputs.push({ place, reader, state });
    }
  }
  return inputs;
}

/** An output that is per transition is read on each way to a plain `end`, by that way's outcome. */
function withOutcomes(workflow: Workflow, flow: Flow, place: Place): Reader[] {
  if (place.name === "end") return [];
  const endings = place.arcs.flatMap((arc): Reader[] => {
    const [outcome] = outcomesAlong(workflow, flow, place, arc);
    const keys = outcome === undefined ? undefined : workflow.outcomes?.get(outcome);
    if (!keys) return [];
    return [{ name: "end", span: workflow.span, keys, role: "output", after: arc.effects }];
  });
  return [...place.readers, ...endings];
}

/** The workflow's outcomes that suit an arc to the end best. Only its label can part several. */
export function outcomesAlong(workflow: Workflow, flow: Flow, place: Place, arc: Arc): string[] {
  const state = arc.to.name === "end" ? flow.stateAt(place, arc.effects) : undefined;
  if (!state) return [];
  if (arc.label !== undefined && workflow.outcomes?.has(arc.label)) return [arc.label];
  const isMet = ({ key, optional, schema: wanted }: Entry): boolean =>
    flow
      .factIn(state, key)
      .every(({ schema }) => (schema ? fit(schema, wanted).verdict === "fits" : optional));
  const ranked = exitsOfPlainEnd(workflow).map(([label, { entries }]) => {
    const unmet = entries.filter((entry) => !isMet(entry)).length;
    return { label, unmet, required: entries.filter(({ optional }) => !optional).length };
  });
  const [best] = ranked.sort((a, b) => a.unmet - b.unmet);
  return ranked
    .filter((it) => it === best || (it.unmet === 0 && it.required === best?.required))
    .map(({ label }) => label);
}

/** The key as the reader declares it; or the step's name, where that is in a file of its own. */
export function spanOfNeed(workflow: Workflow, reader: Reader, { span }: Entry): Span {
  const step = workflow.steps.get(reader.name);
  const isElsewhere =
    step?.kind === "workflow" && reader.role === "step" && span !== step.each?.of.span;
  return span?.source === reader.span.source && !isElsewhere ? span : reader.span;
}
