import { isPlainObject } from "../../schema/json-equality.js";
import { anyOf, describeFaults, Shape, type Fault } from "../contract/shape.js";
import { copyOf, Layer, messageOf, preview, SIGNAL_PREFIX, type Data, type View } from "../data.js";
import { ResumeError } from "../errors.js";
import { Masker } from "../secrets/masker.js";
import { resumeCell } from "../steps/cell.js";
import { knownTo, writtenBy } from "../steps/declarations.js";
import { listOf, viewOfItem } from "../steps/each.js";
import type { Scope } from "../steps/engine.js";
import { itemPlanOf, templateOf } from "../steps/items.js";
import type { EachPlan, Plan, StepPlan } from "../steps/plan.js";
import {
  isWithin,
  isWithinAny,
  nameOf,
  pathIn,
  placeIn,
  type MemberState,
  type Path,
  type Pause,
  type Position,
} from "../steps/result.js";
import { haveStopped } from "../steps/strays.js";
import type { Ending } from "../steps/walk.js";
import type { ResumeOptions, Wait } from "../types.js";

interface Waiter {
  readonly step: StepPlan;
  /** The workflow that the step is in, and that workflow's map. */
  readonly plan: Plan;
  /** Absent where only a transform could tell. */
  readonly view?: View;
  /** Present where the step is an item of a list: what a resume gives it goes into its result alone. */
  readonly known?: Shape;

  /** Absent where the step is to run again. */
  readonly pause?: Pause & { kind: "cell" };
}

export function waitsAt(plan: Plan, position: Position): Wait[] {
  return waitersAt(plan, position).map(({ step, pause }) => {
    const keys = step.kind === "cell" ? [...(step.resume?.keys ?? [])] : [];
    return { ...step.place, reason: pause?.reason, keys };
  });
}

/** Waits for the strays of the steps that the next resume would start again. */
export async function awaitStrays(plan: Plan, ending: Ending, scope: Scope): Promise<void> {
  if (ending.status === "failed") await haveStopped([], scope);
  if (ending.status !== "halted") return;
  if (!scope.run.strays?.size) return;
  await Promise.all(waitsAt(plan, ending.position).map(({ path }) => haveStopped(path, scope)));
}

/** The paths of the waiting steps that have this name or path, or lie inside one that has. */
export function waitsNamed(
  plan: Plan,
  position: Position,
  at: NonNullable<ResumeOptions["at"]>,
): Path[] {
  const names = typeof at === "string" ? pathIn(at) : at.map(String);
  const all = waitersAt(plan, position).map(({ step }) => step.place.path);
  const startingAt = (depth: number): Path[] =>
    all.filter((path) => isWithin(path.slice(depth), names));
  const depths = [...Array(Math.max(...all.map(({ length }) => length))).keys()];
  const exact = startingAt(0);
  const found = exact.length > 0 ? exact : [...new Set(depths.flatMap(startingAt))];
  if (exact.length > 0 || found.length === 1) return found;
  const waits = namesOf(all, plan);

  const count = found.length === 0 ? "no waiting step" : "more than one waiting step";
  throw badInput(`${nameOf(names, plan.named)} names ${count}. The run waits at ${waits}`);
}

const MOST_NAMED = 10;

function namesOf(paths: readonly Path[], { named }: Plan): string {
  const names = paths.slice(0, MOST_NAMED).map((path) => nameOf(path, named));
  if (paths.length > MOST_NAMED) names.push(`${paths.length - MOST_NAMED} more`);
  return names.join(", and at ");
}

/**
 * The paths of the waiting steps that an input serves, which are those `chosen` where that is given.
 * Throws a ResumeError unless they can go on with it.
 */
export function waitsServedBy(
  plan: Plan,
  position: Position,
  input: Data,
  chosen?: readonly Path[],
): Path[] {
  const all = waitersAt(plan, position);
  const isChosen = chosen && isWithinAny(chosen);
  const waiters = isChosen
    ? all.filter(({ step }) => isChosen(step.place.path))
    : addressedBy(plan, all, input);
  if (!chosen && Object.keys(input).length > 0) refuseSeveralItems(plan, waiters);

  const faults = faultsOfInput(plan, waiters, input);
  try {
    if (faults.length > 0) throw badInput(describeFaults(faults));
    for (const waiter of waiters) checkWayOn(waiter, input);
    // After that, since the next step can often say more.
    const misfits = waiters.flatMap((waiter) => shapeOrKnown(waiter).read(new Layer(input)).faults);
    if (misfits.length > 0) throw badInput(describeFaults(misfits));
  } catch (error) {
    if (!(error instanceof ResumeError)) throw error;
    const masker = new Masker(plan.secrets).learnFrom(position).learn(input);
    throw new ResumeError(error.code, masker.message(error.message));
  }
  return waiters.map(({ step }) => step.place.path);
}

/** Items ask the same question, so an answer that was meant for one would do for all. */
function refuseSeveralItems(plan: Plan, waiters: readonly Waiter[]): void {
  const steps = waiters.map(({ step }) => step);
  if (new Set(steps.map(templateOf)).size === steps.length) return;
  const paths = steps.map(({ place }) => place.path);
  const choice = 'Say with "at" which item it is for, or name their step to give it to all';
  throw badInput(`several items wait for it, at ${namesOf(paths, plan)}. ${choice}`);
}

/** All, if the input will do for all. Else those whose keys it gives, or for no keys, who need none. */
function addressedBy(plan: Plan, all: readonly Waiter[], input: Data): readonly Waiter[] {
  if (faultsOfInput(plan, all, input).length === 0) return all;
  const keys = Object.keys(input);
  const addressed = all.filter((waiter) => keys.some((key) => shapeOf(waiter)?.keys.has(key)));
  const satisfied = (keys.length > 0 ? addressed : all).filter(
    (waiter) => !shapeOf(waiter)?.read(new Layer(input)).faults.length,
  );
  if (satisfied.length > 0 && faultsOfInput(plan, satisfied, input).length === 0) return satisfied;
  return addressed.length > 0 ? addressed : all;
}

function shapeOf({ step }: Waiter): Shape | undefined {
  return step.kind === "cell" ? step.resume : undefined;
}

function shapeOrKnown(waiter: Waiter): Shape {
  return shapeOf(waiter) ?? waiter.known ?? knownTo(waiter.plan);
}

function waitersAt(plan: Plan, { at, data, pause }: Position): Waiter[] {
  const step = plan.steps.get(at);
  if (!step) throw changed(`it has no ${placeIn(plan, at).name} any more`);
  return waitersIn({ step, plan, view: new Layer(data) }, pause);
}

function waitersIn(waiter: Waiter, pause: Pause | undefined): Waiter[] {
  const { step } = waiter;
  if (!pause) return [waiter];
  if (step.kind === "cell" && pause.kind === "cell") return [{ ...waiter, pause }];
  if (step.kind === "workflow" && pause.kind === "workflow") {
    return waitersAt(step.plan, pause.position);
  }
  if (step.kind === "each" && pause.kind === "each")
    return waitingItems(waiter, step, pause.members);
  if (step.kind !== "join" || pause.kind !== "join") {
    throw changed(`${step.name} was ${KINDS[pause.kind]}, and is now ${KINDS[step.kind]}`);
  }
  return pause.members.flatMap(({ entry, pause: own }) => {
    if (!own) return [];
    const member = step.members.find(({ plan }) => plan.place.cell === entry.cell);
    if (!member) throw changed(`it has no ${nameOf(entry.path, waiter.plan.named)} any more`);
    return waitersIn({ ...waiter, step: member.plan }, own);
  });
}

const KINDS = {
  cell: "a cell",
  workflow: "a workflow",
  join: "a join",
  each: "a step for each item of a list",
};

function waitingItems(
  { plan, view }: Waiter,
  step: EachPlan,
  items: readonly MemberState[],
): Waiter[] {
  const list = view && !step.transforms?.input ? (listOf(step, view) ?? []) : undefined;
  // On Temporal a position may come without its data, or from before its last item began.
  if (list?.length && list.length < items.length) {
    throw changed(`${step.name} had ${items.length} items, and now has ${list.length}`);
  }
  const known = new Shape(writtenBy([step.item.step]), plan.named);
  return items.flatMap(({ pause }, index) => {
    if (!pause) return [];
    const shown = view && list && viewOfItem(step, list[index], view);
    return waitersIn({ step: itemPlanOf(step, index), plan, view: shown, known }, pause);
  });
}

/** The input of a resume, copied. */
export function readInput(given: unknown): Data {
  if (!isPlainObject(given)) throw badInput(`it is ${preview(given)}, not a plain object`);
  try {
    const entries = Object.entries(copyOf(given) as Data);
    return Object.fromEntries(entries.filter(([key]) => !key.startsWith(SIGNAL_PREFIX)));
  } catch (error) {
    throw badInput(messageOf(error));
  }
}

function faultsOfInput({ named }: Plan, waiters: readonly Waiter[], input: Data): Fault[] {
  const shapes = [...new Set(waiters.map(shapeOf))];
  const known = [...new Set(waiters.map(shapeOrKnown))];
  const schemas = waiters.some((it) => it.known)
    ? "the item's output"
    : "any schema of the workflow";
  const where = shapes.includes(undefined) ? `by ${schemas}` : `under ${named("resume")}`;
  const undeclared = Object.keys(input)
    .filter((key) => !known.some((shape) => shape.keys.has(key)))
    .map((key) => ({ key, message: `${named(key)} is not declared ${where}` }));
  return [...shapes.flatMap((shape) => shape?.read(new Layer(input)).faults ?? []), ...undeclared];
}

/** The input with nothing inside its values that no waiting step declares. */
export function declaredOf(plan: Plan, position: Position, input: Data): Data {
  return { ...input, ...resumeShapeAt(plan, position).read(new Layer(input)).data };
}

/** All that some waiting step takes from a resume. */
export function resumeShapeAt(plan: Plan, position: Position): Shape {
  const schemas = waitersAt(plan, position).map((waiter) => shapeOrKnown(waiter).schema);
  return new Shape(anyOf([...new Set(schemas)]), plan.named);
}

/** Tries the first move without running any code, so that a run is not spent on a sure failure. */
function checkWayOn({ step, plan, view, pause }: Waiter, input: Data): void {
  if (step.transforms || !view) return;
  if (!pause || step.kind !== "cell") {
    checkInput(step, new Layer(input, view), input);
    return;
  }
  const result = resumeCell(step, view, pause.result, input);
  if (result.status === "failed") {
    const { kind, message } = result.failure;
    throw kind === "no-edge" && step.resume ? badInput(message) : changed(message);
  }
  const next = result.status === "completed" ? plan.steps.get(result.target ?? "") : undefined;
  if (next) checkInput(next, new Layer(result.changes, view), input);
}

function checkInput(step: StepPlan, view: View, input: Data): void {
  if (step.transforms?.input || (step.kind === "cell" && step.pre.length > 0)) return;
  if (step.kind === "join") {
    for (const { plan, optional } of step.members) if (!optional) checkInput(plan, view, input);
    return;
  }
  if (step.kind === "each" && step.item.kind === "cell" && step.item.pre.length > 0) return;
  const { faults } = (step.kind === "workflow" ? step.plan.input : step.input).read(view);
  if (faults.length === 0) return;
  const why = `${step.name} could not take its input: ${describeFaults(faults)}`;
  throw faults.some(({ key }) => Object.hasOwn(input, key)) ? badInput(why) : changed(why);
}

export function badInput(why: string): ResumeError {
  return new ResumeError("bad-input", `The run cannot resume with this input: ${why}.`);
}

export function changed(why: string): ResumeError {
  return new ResumeError("changed-workflow", `The saved run no longer fits its workflow: ${why}.`);
}
