import { exitNamedBy, targetsOf } from "../../manifest/exits.js";
import { describeFaults, type Shape } from "../contract/shape.js";
import { Layer, type Data } from "../data.js";
import { itemPlanOf } from "../steps/items.js";
import type { Plan, StepPlan } from "../steps/plan.js";
import { stepsWithin } from "../steps/planner.js";
import { placeIn, type Pause, type Position } from "../steps/result.js";
import { hashOf } from "./hash.js";

const digests = new WeakMap<Plan, string>();

/** Tells whether the text of any manifest behind a plan has changed.  */
export function digestOfPlan(plan: Plan): string {
  const known = digests.get(plan);
  if (known !== undefined) return known;
  const spans = stepsWithin(plan).flatMap(({ step }) =>
    step.kind === "cell" ? [step.span, step.cell.span] : [step.span],
  );
  const digest = hashOf(new Set(spans.map(({ source }) => source.text))).toString(16);
  digests.set(plan, digest);
  return digest;
}

/**
 * Why a step that lies ahead of a halted run could not take the saved data, under a manifest that
 * has changed. Only keys that nothing else ahead writes or tests are judged, as those are settled.
 */
export function misfitAhead(plan: Plan, position: Position, input: Data): string | undefined {
  const halted = plan.steps.get(position.at);
  if (!halted) return undefined;
  const ahead = reachableFrom(halted, plan);
  const all = [...ahead].flatMap(withMembers);
  if (all.some((it) => it.kind === "join" && it.step.mergeFunction !== undefined)) return undefined;
  const view = new Layer(input, new Layer(position.data));
  const tests = all.flatMap(({ step }) => step.dispatches.map(({ predicate }) => predicate.text));

  const misfitOf = (name: string, shape?: Shape, reader?: StepPlan): string[] => {
    const isSettled = (key: string): boolean =>
      !tests.some((text) => text.includes(key)) &&
      !all.some((step) => step !== reader && keysWrittenBy(step).includes(key));
    const faults = shape?.read(view).faults.filter(({ key }) => isSettled(key)) ?? [];
    return faults.length > 0
      ? [`${name} could not take the saved data: ${describeFaults(faults)}`]
      : [];
  };
  const readers = [...ahead].filter((step) => step !== halted).flatMap(withNeededMembers);
  return [
    ...misfitsWithin(halted, position.pause, input),
    ...readers.flatMap((step) => misfitOf(step.name, inputOf(step), step)),
    ...outputsAhead(ahead, plan).flatMap(([end, shape]) =>
      misfitOf(placeIn(plan, end).name, shape),
    ),
  ][0];
}

/** The workflow's output, at each of its ends that these steps lead to. */
function outputsAhead(ahead: Set<StepPlan>, plan: Plan): [string, Shape | undefined][] {
  const targets = [...ahead].flatMap(withMembers).flatMap(({ step }) => targetsOf(step));
  return [...new Set(targets.map(({ name }) => name))].map((target) => {
    const exit = exitNamedBy(target, plan.workflow);
    if (exit !== undefined) return [target, plan.outcomes.get(exit)];
    return [target, target === "end" ? plan.output : undefined];
  });
}

function misfitsWithin(step: StepPlan, pause: Pause | undefined, input: Data): string[] {
  if (step.kind === "workflow" && pause?.kind === "workflow") {
    return [misfitAhead(step.plan, pause.position, input) ?? []].flat();
  }
  if (step.kind === "each" && pause?.kind === "each") {
    return pause.members.flatMap((item, index) =>
      item.pause ? misfitsWithin(itemPlanOf(step, index), item.pause, input) : [],
    );
  }
  if (step.kind !== "join" || pause?.kind !== "join") return [];
  return step.members.flatMap(({ plan }) => {
    const member = pause.members.find(({ entry }) => entry.cell === plan.place.cell);
    return misfitsWithin(plan, member?.pause, input);
  });
}

function reachableFrom(first: StepPlan, { steps }: Plan): Set<StepPlan> {
  const reached = new Set([first]);
  for (const plan of reached) {
    const handlers = withMembers(plan).flatMap(({ step }) => step.onError ?? []);
    for (const { name } of [...plan.step.edges.map(({ target }) => target), ...handlers]) {
      const next = steps.get(name);
      if (next) reached.add(next);
    }
  }
  return reached;
}

function withMembers(step: StepPlan): StepPlan[] {
  if (step.kind !== "join") return [step];
  return [step, ...step.members.flatMap(({ plan }) => withMembers(plan))];
}

function withNeededMembers(step: StepPlan): StepPlan[] {
  if (step.kind !== "join") return [step];
  return step.members.flatMap(({ plan, optional }) => (optional ? [] : withNeededMembers(plan)));
}

/** Undefined where the application's own functions come between the map and the step. */
function inputOf(step: StepPlan): Shape | undefined {
  if (step.transforms?.input) return step.transforms.input.input;
  if (step.kind === "workflow") return step.plan.input;
  if (step.kind === "each") return inputOf(step.item) && step.input;
  return step.kind === "cell" && step.pre.length === 0 ? step.input : undefined;
}

function keysWrittenBy(plan: StepPlan): string[] {
  const { input, output, byLabel } = plan.transforms ?? {};
  const transformed = [input, output, ...(byLabel?.values() ?? [])].flatMap((transform) => [
    ...(transform?.output.keys ?? []),
  ]);
  if (plan.kind === "join") return transformed;
  if (plan.kind === "each") return [...transformed, plan.each.into.name];
  if (plan.kind === "workflow") return [...transformed, ...plan.carries];
  return [...transformed, ...plan.contract.keys, ...(plan.resume?.keys ?? [])];
}
