// A step that was rolled back may give another result the next time, such as a new row's id. A finished
// step that was given the old one then fits the run no more, and only the run's owner can say what to do.
import { fingerprintOf } from "../contract/fingerprint.js";
import type { View } from "../data.js";
import type { Plan, StepPlan } from "../steps/plan.js";
import { failed, isIndex, isWithin, nameOf, type Failed } from "../steps/result.js";
import type { ResumeOptions } from "../types.js";
import { hashOf } from "./hash.js";
import type { Finish, Given, Note } from "./notes.js";

const WAY_ON =
  'Resume with "outdated" set to "keep" to accept that, or to "rerun" to run it again.';

/** Holds the finished steps of earlier resumes against what this one has come to. */
export class OutdatedSteps {
  /** The keys written by steps that a later resume may have to take again. Absent until there is such a step. */
  private provisional: Set<string> | undefined;
  private readonly ahead: Set<Finish>;

  constructor(
    private readonly plan: Plan,
    earlier: readonly Note[],
    private readonly choice: ResumeOptions["outdated"],
  ) {
    this.ahead = new Set(earlier.filter((note) => note.kind === "finished"));
  }

  /** To be told of each step whose result does not stand until the run commits. */
  noteProvisional(keys: readonly string[]): void {
    this.provisional ??= new Set();
    for (const key of keys) this.provisional.add(key);
  }

  /** The provisional values that a step is about to read. */
  givenTo(step: StepPlan, view: View): Given | undefined {
    if (step.kind === "each" && this.provisional?.has(step.each.of.name)) {
      this.provisional.add(step.each.as.name);
    }
    const keys = this.provisional && keysReadBy(step).filter((key) => this.provisional?.has(key));
    return keys?.length ? keys.map((key) => [key, hashIn(view, key)]) : undefined;
  }

  /** What becomes of a finished step that the run has come to again. */
  judge(step: StepPlan, finish: Finish, view: View): "keep" | "rerun" | Failed {
    this.ahead.delete(finish);
    const changed = finish.given?.filter(([key, hash]) => hashIn(view, key) !== hash) ?? [];
    const keys = [...new Set(changed.map(([key]) => key))];
    if (keys.length === 0) return "keep";
    const what = `has finished, but with another ${keys.map(this.plan.named).join(" and ")} than the run has now`;
    return this.choice ?? failed(step, "outdated", `${what}. ${WAY_ON}`, { keys });
  }

  /** Items run side by side, so one may have finished beyond the first that is taken again. */
  get hasItemsAhead(): boolean {
    return [...this.ahead].some(({ place }) => place.path.some(isIndex));
  }

  /** For a step that starts over, with all that is in it. */
  forget({ place }: StepPlan): void {
    for (const it of this.ahead) if (isWithin(it.place.path, place.path)) this.ahead.delete(it);
  }

  /** At the run's ending: a finished step that it has gone past by another way. */
  passedOver(): Failed | undefined {
    const [finish] = this.ahead;
    if (!finish || !this.provisional || this.choice) return undefined;
    const { place } = finish;
    const what =
      'has finished, but the run has now gone another way. Resume with "outdated" set to "keep" to accept that.';
    return failed({ place, name: nameOf(place.path, this.plan.named) }, "outdated", what);
  }
}

function hashIn(view: View, key: string): number {
  return hashOf([fingerprintOf(view.get(key))]);
}

function keysReadBy(step: StepPlan): string[] {
  const ofTransform = step.transforms?.input?.input.keys ?? [];
  if (step.kind === "join") {
    return [...ofTransform, ...step.members.flatMap(({ plan }) => keysReadBy(plan))];
  }
  return [...ofTransform, ...(step.kind === "workflow" ? step.plan : step).input.keys];
}
