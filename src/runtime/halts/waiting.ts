import { isPlainObject } from "../../schema/json-equality.js";
import { describeFaults, type Fault } from "../contract/shape.js";
import { copyOf, Layer, messageOf, preview, SIGNAL_PREFIX, type Data, type View } from "../data.js";
import { ResumeError } from "../errors.js";
import { Masker } from "../secrets/masker.js";
import { resumeCell } from "../steps/cell.js";
import type { Plan, StepPlan } from "../steps/plan.js";
import { nameOf, placeIn, type Pause, type Position } from "../steps/result.js";
import type { Wait } from "../types.js";

interface Waiter {
  readonly step: StepPlan;
  /** The workflow that the step is in, and that workflow's map. */
  readonly plan: Plan;
  readonly view: View;
  /** Absent where the step is to run again. */
  readonly pause?: Pause & { kind: "cell" };
}

export function waitsAt(plan: Plan, position: Position): Wait[] {
  return waitersAt(plan, position).map(({ step, pause }) => {
    const keys = step.kind === "cell" ? [...(step.resume?.keys ?? [])] : [];
    return { ...step.place, reason: pause?.reason, keys };
  });
}

/** The input of a resume, copied. Throws a ResumeError unless the run can go on with it. */
export function admitResume(plan: Plan, position: Position, given: unknown): Data {
  const waiters = waitersAt(plan, position);
  const input = readInput(given);
  const faults = faultsOfInput(plan, waiters, input);
  try {
    if (faults.length > 0) throw badInput(describeFaults(faults));
    for (const waiter of waiters) checkWayOn(waiter, input);
  } catch (error) {
    if (!(error instanceof ResumeError)) throw error;
    const masker = new Masker(plan.secrets).learnFrom(position).learn(input);
    throw new ResumeError(error.code, masker.message(error.message));
  }
  return input;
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
  if (step.kind !== "join" || pause.kind !== "join") {
    throw changed(`${step.name} was a ${pause.kind}, and is now a ${step.kind}`);
  }
  return pause.members.flatMap(({ entry, pause: own }) => {
    if (!own) return [];
    const member = step.members.find(({ plan }) => plan.place.cell === entry.cell);
    if (!member) throw changed(`it has no ${nameOf(entry.path, waiter.plan.named)} any more`);
    return waitersIn({ ...waiter, step: member.plan }, own);
  });
}

function readInput(given: unknown): Data {
  if (!isPlainObject(given)) throw badInput(`it is ${preview(given)}, not a plain object`);
  try {
    const entries = Object.entries(copyOf(given) as Data);
    return Object.fromEntries(entries.filter(([key]) => !key.startsWith(SIGNAL_PREFIX)));
  } catch (error) {
    throw badInput(messageOf(error));
  }
}

function faultsOfInput({ named }: Plan, waiters: readonly Waiter[], input: Data): Fault[] {
  const shapes = waiters.map(({ step }) => (step.kind === "cell" ? step.resume : undefined));
  const undeclared = Object.keys(input)
    .filter((key) => shapes.every((shape) => shape && !shape.keys.has(key)))
    .map((key) => ({ key, message: `${named(key)} is not declared under ${named("resume")}` }));
  return [...shapes.flatMap((shape) => shape?.read(new Layer(input)).faults ?? []), ...undeclared];
}

/** Tries the first move without running any code, so that a run is not spent on a sure failure. */
function checkWayOn({ step, plan, view, pause }: Waiter, input: Data): void {
  if (step.transforms) return;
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
  const { faults } = (step.kind === "cell" ? step.input : step.plan.input).read(view);
  if (faults.length === 0) return;
  const why = `${step.name} could not take its input: ${describeFaults(faults)}`;
  throw faults.some(({ key }) => Object.hasOwn(input, key)) ? badInput(why) : changed(why);
}

function badInput(why: string): ResumeError {
  return new ResumeError("bad-input", `The run cannot resume with this input: ${why}.`);
}

export function changed(why: string): ResumeError {
  return new ResumeError("changed-workflow", `The saved run no longer fits its workflow: ${why}.`);
}
