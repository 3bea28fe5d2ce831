import { isJoinsOwn, SUCCESS_LABELS } from "../../manifest/outcomes.js";
import type { JoinStep, Step, Workflow, WorkflowStep } from "../../manifest/workflow.js";
import { doubtsAbout } from "../dispatch/prover.js";
import {
  dataFor,
  resultOfJoin,
  resultsOf,
  waysToEnd,
  withoutRouted,
} from "../dispatch/situations.js";
import { combinations } from "../dispatch/witness.js";
import type { Fault } from "../fault.js";
import type { Effect } from "../flow/effects.js";
import { outputOf, type Flow } from "../flow/flow.js";
import type { Place } from "../flow/graph.js";
import { endingIn, type Member } from "../flow/members.js";
import { membersOf } from "../flow/passages.js";
import { dispatchesOf } from "./dispatches.js";
import { outcomesAlong } from "./inputs.js";

/** How many ways in which the other members may end are tried, for one that dispatches tell apart. */
const MOST_TRIED = 8;

/** Outcomes of a join's member or of a workflow, after which a run goes on in the same way. */
export function* lostOutcomes(workflow: Workflow, flow: Flow): Iterable<Fault> {
  for (const place of flow.graph.order) {
    const { step } = place;
    if (step?.kind === "join") yield* lostInJoin(step, workflow, place, flow);
    if (step?.kind === "workflow" && !step.each) yield* lostByCaller(step, workflow, place, flow);
    for (const arc of step && workflow.outcomes ? place.arcs : []) {
      const outcomes = outcomesAlong(workflow, flow, place, arc);
      if (step && outcomes.length > 1)
        yield { code: "lost-outcome", span: step.span, cell: step.name, outcomes };
    }
  }
}

function* lostInJoin(
  join: JoinStep,
  { steps }: Workflow,
  place: Place,
  flow: Flow,
): Iterable<Fault> {
  const members = membersOf(join, { steps, outputOf });
  const usual = members.map(withoutRouted);
  // A member that always takes an edge of its own leaves no turn to those after it.
  const last = usual.findIndex(({ outcomes, optional }) => outcomes.length === 0 && !optional);
  for (const [at, member] of members.entries()) {
    const hasTurn = last < 0 || at <= last;
    const labelled = member.outcomes.filter(
      ({ label, edge }) => label !== undefined && !(edge && hasTurn),
    );
    if (labelled.length < 2) continue;
    const others: Member[][] =
      join.dispatches.length > 0 && last < 0
        ? combinations(
            usual.map((it, index) => (index === at ? [it] : waysToEnd(it))),
            MOST_TRIED,
          )
        : [];
    const alike = others
      .map((all) =>
        notToldApart(
          join,
          labelled.map((it) => resultOfJoin(join, all.with(at, endingIn(member, it)))),
          place,
          flow,
        ),
      )
      .reduce(
        (fewest, some) => (some.length < fewest.length ? some : fewest),
        [...labelled.keys()],
      );
    const outcomes = [...new Set(alike.flatMap((index) => labelled[index]?.label ?? []))];
    if (outcomes.length < 2) continue;
    const unusual = outcomes.at(-1) ?? "";
    const label = isJoinsOwn(join, unusual) ? `${member.name}/${unusual}` : unusual;
    const { span, name: of } = member;
    yield {
      code: "lost-outcome",
      span,
      cell: join.name,
      of,
      outcomes,
      label: hasTurn && !join.isGroup ? label : undefined,
    };
  }
}

function* lostByCaller(
  step: WorkflowStep,
  workflow: Workflow,
  place: Place,
  flow: Flow,
): Iterable<Fault> {
  const all = [...(step.workflow.outcomes?.keys() ?? [])];
  if (all.length < 2) return;
  const outcomes =
    step.dispatches.length > 0
      ? notToldApart(step, resultsOf(step, workflow), place, flow).flatMap((at) => all[at] ?? [])
      : place.successes.flatMap(({ label, edge }) =>
          edge?.label?.name === SUCCESS_LABELS.workflow ? (label ?? []) : [],
        );
  if (outcomes.length < 2) return;
  const label =
    step.dispatches.length > 0
      ? undefined
      : outcomes.findLast((it) => it !== SUCCESS_LABELS.workflow);
  yield { code: "lost-outcome", span: step.span, cell: step.name, of: step.name, outcomes, label };
}

/** The positions of those results for which the dispatches may pick what they pick for another. */
function notToldApart(
  step: Step,
  results: readonly (readonly Effect[])[],
  place: Place,
  flow: Flow,
): number[] {
  const { predicates } = dispatchesOf(step);
  const picks = results.map((effects) => {
    const data = dataFor(step, effects, place, flow);
    return data ? [...doubtsAbout(predicates, data).picked] : [];
  });
  return [...picks.keys()].filter((at) =>
    picks.some((other, index) => index !== at && other.some((it) => picks[at]?.includes(it))),
  );
}
