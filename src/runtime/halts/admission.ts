import { jsonEquals } from "../../schema/json-equality.js";
import { own, type Data } from "../data.js";
import { targetOf } from "../steps/edges.js";
import { stepAt } from "../steps/items.js";
import type { Plan } from "../steps/plan.js";
import { isWithinAny, nameOf, type Position } from "../steps/result.js";
import type { ResumeOptions } from "../types.js";
import { settled, type Unfinished } from "./notes.js";
import {
  badInput,
  changed,
  declaredOf,
  readInput,
  waitsAt,
  waitsNamed,
  waitsServedBy,
} from "./waiting.js";

/** What a caller asks of a halted run. */
export interface ResumeRequest extends Pick<ResumeOptions, "at"> {
  readonly input: unknown;
}

/**
 * The resume that is to be made. Where an earlier one stopped halfway, this carries it on. Throws a
 * ResumeError unless the run can go on.
 */
export function admitResume(
  plan: Plan,
  position: Position,
  { input: given, at }: ResumeRequest,
  stopped?: Unfinished,
): Unfinished {
  const read = readInput(given);
  const input = declaredOf(plan, position, read);
  const named = at === undefined ? undefined : waitsNamed(plan, position, at);
  const earlier = stopped && settled(stopped);
  const hasNews = named !== undefined || Object.keys(input).length > 0;
  if (!earlier || (hasNews && !hasLeftMarks(earlier))) {
    const served = waitsServedBy(plan, position, read, named);
    return { input, served, notes: [], cutOff: [], rolledBack: [], usage: earlier?.usage };
  }
  const wasServed = isWithinAny(earlier.served);
  const isElsewhere = named?.some((path) => !wasServed(path));
  if (isElsewhere) throw badInput(`an earlier resume is for another step. ${FINISH_IT}`);
  checkAgreement(plan, earlier.input, input);
  checkFinishedSteps(plan, earlier);
  if (earlier.isPastHalt) {
    // Throws where the step at which it stands is gone.
    waitsAt(plan, position);
    return earlier;
  }
  const whole = { ...earlier.input, ...input };
  waitsServedBy(plan, position, whole, earlier.served);
  return { ...earlier, input: whole };
}

const FINISH_IT = "Resume it without input, to finish what that one began";

function hasLeftMarks({ notes, cutOff, rolledBack, isPastHalt }: Unfinished): boolean {
  return isPastHalt === true || notes.length + cutOff.length + rolledBack.length > 0;
}

function checkAgreement({ named }: Plan, earlier: Data, input: Data): void {
  const key = Object.keys(earlier).find((it) => {
    return Object.hasOwn(input, it) && !jsonEquals(own(input, it), own(earlier, it));
  });
  if (key === undefined) return;
  throw badInput(`steps have run on another value of ${named(key)}. ${FINISH_IT}`);
}

/** A finished step that has been renamed would run again. */
function checkFinishedSteps(plan: Plan, { notes }: Unfinished): void {
  for (const note of notes) {
    if (note.kind !== "finished") continue;
    const name = nameOf(note.place.path, plan.named);
    const step = stepAt(plan, note.place.path)?.step;
    if (!step) throw changed(`it has no ${name} any more, which has finished`);
    const { outcome } = note;
    if (outcome.status !== "completed" || outcome.target === undefined) continue;
    const targets = step.edges.map(({ target }) => target.name);
    if (targetOf(step, outcome.label) === undefined && !targets.includes(outcome.target)) {
      throw changed(`${name} no longer has the edge that it took`);
    }
  }
}
