// An item of a list is a step like any other, whose path has its index: `price`, `3`, `start`.
import type { EachPlan, Plan, StepPlan } from "./plan.js";
import { isIndex, nameOf, type Path } from "./result.js";

/** Making an item's plan costs more than taking it, and most lists are no longer than this. */
const MOST_KEPT = 200;
const kept = new WeakMap<EachPlan, StepPlan[]>();

/** The step that one item takes. */
export function itemPlanOf(plan: EachPlan, index: number): StepPlan {
  if (index >= MOST_KEPT || plan.template) return planItem(plan, index);
  let items = kept.get(plan);
  if (!items) kept.set(plan, (items = []));
  return (items[index] ??= planItem(plan, index));
}

function planItem({ item, place, named }: EachPlan, index: number): StepPlan {
  const depth = item.place.path.length;
  const moved = (path: Path): Path =>
    Object.freeze([...place.path, String(index), ...path.slice(depth)]);
  const placed = (plan: StepPlan): StepPlan => {
    const path = moved(plan.place.path);
    const here = { place: { ...plan.place, path }, name: nameOf(path, named), template: plan };
    if (plan.kind === "join") {
      const members = plan.members.map((member) => ({ ...member, plan: placed(member.plan) }));
      return { ...plan, ...here, members };
    }
    if (plan.kind !== "workflow") return { ...plan, ...here };
    const steps = new Map([...plan.plan.steps].map(([name, step]) => [name, placed(step)]));
    return { ...plan, ...here, plan: { ...plan.plan, path, steps } };
  };
  return placed(item);
}

/** The step as it was planned. All items share what is kept for it, such as a circuit. */
export function templateOf(plan: StepPlan): StepPlan {
  return plan.template ?? plan;
}

/** The step at a path of a run, if the plan has one there. */
export function stepAt({ steps }: Plan, [first = "", ...rest]: Path): StepPlan | undefined {
  return rest.reduce((outer, name) => outer && partOf(outer, name), steps.get(first));
}

function partOf(outer: StepPlan, name: string): StepPlan | undefined {
  switch (outer.kind) {
    case "cell":
      return undefined;
    case "workflow":
      return outer.plan.steps.get(name);
    case "join":
      return outer.members.find(({ plan }) => plan.place.cell === name)?.plan;
    case "each":
      return isIndex(name) ? itemPlanOf(outer, Number(name)) : undefined;
  }
}
