import type { Effect } from "../analysis/flow/effects.js";
import { flowOf } from "../analysis/flow/flow.js";
import { keyUsesIn, type KeyUse } from "../analysis/uses.js";
import { START, type Workflow } from "../manifest/workflow.js";
import { entryOf } from "../schema/parts.js";
import type { Traffic, Use, Writing } from "./key-flow.js";

/** The uses are those of `mycelium where`, and the ways are those of the checker's own graph. */
export function trafficOf(workflow: Workflow): Traffic {
  const { graph, closedArcs } = flowOf(workflow);
  const uses = keyUsesIn(workflow);
  const idOf = ({ step, key }: KeyUse): string => JSON.stringify([step, key]);
  const surelyGiven = new Set(uses.filter((it) => it.role === "gives" && !it.optional).map(idOf));
  const endings = [...graph.places.values()].filter(({ step }) => !step);

  function placed(use: KeyUse): Use {
    const { key, step, role } = use;
    if (role === "gives") return { key, step, role, nodes: [step ?? START] };
    if (step === undefined) {
      const nodes = endings
        .filter(({ readers }) => readers.some(({ keys }) => entryOf(keys, key)))
        .map(({ name }) => name);
      return { key, role, nodes, takesAt: nodes };
    }
    // A dispatch sees what its own step has just given.
    if (role === "tests" && surelyGiven.has(idOf(use))) return { key, step, role, nodes: [step] };
    const joins = graph.joinsOf.get(step)?.map(({ name }) => name) ?? [];
    return { key, step, role, nodes: [step], takesAt: [step, ...joins] };
  }

  return {
    uses: uses.map(placed),
    ways: graph.order.flatMap(({ name: from, arcs }) =>
      arcs
        .filter((arc) => !closedArcs.has(arc))
        .map(({ to, effects }) => ({ from, to: to.name, writes: writingsIn(effects) })),
    ),
  };
}

function writingsIn(effects: readonly Effect[]): Writing[] {
  return effects.flatMap((effect) => {
    if (effect.kind !== "write") return [];
    return effect.keys.entries.map(({ key, optional }) => ({ key, ...(optional && { optional }) }));
  });
}
