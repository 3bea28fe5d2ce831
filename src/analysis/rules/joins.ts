import { START, type JoinStep, type Workflow } from "../../manifest/workflow.js";
import { targetsOf } from "../../manifest/exits.js";
import type { Fault, MemberFault } from "../fault.js";
import { outputOf, type Flow } from "../flow/flow.js";

import { contestedKeys, writeOf } from "../flow/members.js";
import { membersOf } from "../flow/passages.js";

export function* joinFaults(workflow: Workflow, { graph }: Flow): Iterable<Fault> {
  if (graph.joinsOf.size === 0) return;
  const steps = [...workflow.steps.values()];
  const targets = new Map(steps.flatMap(targetsOf).map((target) => [target.name, target.span]));
  for (const join of steps.filter((step) => step.kind === "join")) {
    const seen = new Set<string>();
    for (const { name, span } of join.members) {
      const member = workflow.steps.get(name);
      const fault = (because: MemberFault, at = span): Fault => {
        return {
          code: "bad-join",
          span: at,
          cell: join.name,
          join: join.name,
          member: name,
          because,
        };
      };
      if (seen.has(name)) yield fault("is-repeated");
      else if (member?.kind === "join") yield fault("is-join");
      else if (member?.edges[0]) yield fault("has-edges", member.edges[0].target.span);
      else if (targets.has(name) || name === START) yield fault("is-target", targets.get(name));
      seen.add(name);
    }
    if (seen.size === join.members.length) yield* conflictsIn(join, workflow);
  }
}

function* conflictsIn(join: JoinStep, { steps }: Workflow): Iterable<Fault> {
  if (join.mergeFunction !== undefined) return;
  const writes = membersOf(join, { steps, outputOf }).flatMap((it) => writeOf(it) ?? []);
  for (const [key, all] of contestedKeys(writes)) {
    const writers = all.map(({ by, entry }) => ({ name: by, span: entry.span ?? join.span }));
    const span = join.members.find(({ name }) => name === all[1]?.by)?.span ?? join.span;
    yield { code: "join-conflict", span, cell: join.name, key, laterWins: join.isGroup, writers };
  }
}
