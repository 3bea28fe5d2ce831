// The cells of workflows/tdd-cell.edn, which says in what order they run.
import type { Plan } from "../../gate/plan-file.js";
import { ROLE_AT, roleAt, type Behaviour, type Cycle, type TurnStep } from "../../journal/cycle.js";
import type { Failure } from "../../journal/events.js";
import { counted } from "../../syntax/words.js";
import { outcome, refusal, type BuildResources } from "../build-steps.js";
import type { CycleMail } from "./mail.js";
import type { Kept, TurnEnd } from "./turn.js";

export interface CycleResources extends BuildResources {
  readonly cycle: {
    now(): Cycle;
    move(changes: Partial<Cycle>): void;
    /** Begins the cycle, or takes it up on this commit of the collecting branch. */
    standOn(base: string): Promise<void>;
    /** Whether a failure is about the cell's tests, and not its code. */
    blamesTests(failure: Failure): boolean;
  };
  /** One worker's turn, which ends committed or reverted. */
  readonly turn: (step: TurnStep, failure?: Failure) => Promise<TurnEnd>;
  readonly mail: CycleMail;
}

/** The data map. Each step is shown only the keys that the manifest gives it. */
interface Data {
  attempt: number;
  attempts: number;
  failure: Failure;
}
type Step<Shown = Data> = (resources: CycleResources, data: Shown) => object | Promise<object>;

/** In one launch. A third strategy is unlikely to be better, and each is paid for. */
const MOST_RETHINKS = 2;
/** What every verdict on a turn clears. */
const SETTLED = { turn: null, reverted: null, reverts: 0 };

const prepare: Step = async ({ git, cycle, journal }) => {
  journal.enter("preparing", 1);
  const footing = await git.prepare();
  await cycle.standOn(footing.base);
  return outcome(cycle.now().next, footing);
};

/** A step that is one worker's turn. `onKept` says what follows where its work stands. */
function turnAt(
  step: TurnStep | undefined,
  onKept: (resources: CycleResources, kept: Kept) => string,
): Step<Partial<Data>> {
  return async (resources, { failure }) => {
    const { cycle, turn } = resources;
    const taken = step ?? (cycle.now().next === "mend-test" ? "mend-test" : "mend-code");
    const end = await turn(taken, failure);
    if (end.kind === "kept") return outcome(onKept(resources, end), {});
    if (end.kind !== "reverted")
      return outcome("stopped", { result: end.kind, message: end.message });
    if (taken === "blue") finishBehaviour(resources);
    else cycle.move({ turn: null, reverted: end.trees, reverts: cycle.now().reverts + 1 });
    return refusal(end.failure, "reverted");
  };
}

/** A plan takes the place of the behaviour at hand, if there is one. */
function followPlan({ cycle, mail }: CycleResources, { plan, words }: Kept): string {
  const { behaviours = [], contractChange }: Partial<Plan> = plan ?? {};
  const settled = { ...SETTLED, beforeTest: null };
  if (contractChange !== undefined) {
    cycle.move({ ...settled, next: "decide", proposal: mail.proposeChange(contractChange) });
    return "proposed";
  }
  mail.proposeExamples(behaviours);
  const planned = behaviours.map(({ title, examples }) => ({
    title,
    examples: examples.map(({ input, fixture, transition, output }) => ({
      input,
      fixture,
      transition,
      output,
    })),
  }));
  const left = [...planned, ...cycle.now().left.slice(1)];
  const list = left.map(({ title }, index) => `${index + 1}. ${title}`).join("\n");
  mail.handOff(
    "architect",
    takerOf(left),
    words,
    list ? `The behaviours to build:\n${list}` : "Nothing is to be built.",
  );
  cycle.move({ ...settled, next: left.length > 0 ? "red" : "gate", left });
  return "planned";
}

function finishBehaviour({ cycle, mail }: CycleResources, words?: string): void {
  const { next, built, left: all } = cycle.now();
  const [done, ...left] = all;
  const from = roleAt(next) ?? next;
  const following = left[0] ? `Next: ${left[0].title}` : "Nothing is left to build.";
  mail.handOff(from, takerOf(left), words, `Every test passes, with: ${done?.title}\n${following}`);
  cycle.move({
    ...SETTLED,
    next: left.length > 0 ? "red" : "gate",
    built: done && !next.startsWith("mend") ? [...built, done.title] : built,
    left,
    beforeTest: null,
  });
}

function takerOf(left: readonly Behaviour[]): string {
  return left.length > 0 ? "tester" : "gate";
}

const red = turnAt("red", (resources, { from, failing, words }) => {
  if (failing === undefined) {
    finishBehaviour(resources, words);
    return "covered";
  }
  resources.mail.handOff("tester", "coder", words, `These tests fail:\n\n${failing}`);
  resources.cycle.move({ ...SETTLED, next: "green", beforeTest: from });
  return "red";
});

const green = turnAt("green", ({ cycle, mail }, { words, diff }) => {
  mail.handOff("coder", "refactorer", words, `Every test passes, after this change:\n\n${diff}`);
  cycle.move({ ...SETTLED, next: "blue", beforeTest: null });
  return "green";
});

const finishing =
  (label: string) =>
  (resources: CycleResources, { words }: Kept): string => {
    finishBehaviour(resources, words);
    return label;
  };

const takeNext: Step = ({ cycle }) => {
  const { left, refusals } = cycle.now();
  return left.length > 0 ? outcome("more", {}) : outcome("built", { attempt: refusals + 1 });
};

const retry: Step = ({ cycle, mail }, { attempts, failure }) => {
  const { next, reverts, rethinks } = cycle.now();
  if (reverts < attempts) return outcome(next, {});
  const role = roleAt(next) ?? "architect";
  if (role === "architect" || rethinks >= MOST_RETHINKS) return outcome("exhausted", {});
  const story = `An impasse: ${counted(reverts, "turn")} of the ${role} in a row had to be reverted.`;
  mail.handOff(role, "architect", undefined, `${story} The last: ${failure.summary}`);
  cycle.move({ next: "rethink", reverts: 0, rethinks: rethinks + 1 });
  return outcome("rethink", {});
};

const decide: Step = ({ cycle, mail }) => {
  const { proposal, left } = cycle.now();
  const { text, answer } = mail.proposal(proposal) ?? {};
  if (text !== undefined && (answer === undefined || answer.result === "accepted")) {
    const message = answer
      ? `You accepted a change to its contract: make it in the manifest, and launch again.\n${text}`
      : `The architect proposes a change to its contract, which is yours to decide: see "mycelium inbox".\n${text}`;
    return outcome("waiting", { result: "impasse", message });
  }
  const declined = `This was declined, so find a way within the contract:\n${text ?? ""}`;
  mail.handOff("person", "architect", answer?.text, declined);
  cycle.move({ next: left.length > 0 ? "rethink" : "plan", proposal: null });
  return outcome("declined", {});
};

/** The checks that refuse a cell for what it does, and not for how it is written. */
const OF_BEHAVIOUR = ["contract", "examples", "change"];

const triage: Step = ({ cycle, mail, journal }, { attempt, attempts, failure }) => {
  journal.refuse(attempt, failure);
  const { check, summary, detail, input, output } = failure;
  const mending = cycle.blamesTests(failure) ? "mend-test" : "mend-code";
  const next = OF_BEHAVIOUR.includes(check) ? "red" : mending;
  const evidence = [
    summary,
    input && `Given: ${input}`,
    output && `It returned: ${output}`,
    detail,
  ];
  const title = `It passes the gate's ${check} check`;
  mail.handOff("gate", ROLE_AT[next], undefined, `The ${check} check refused the finished cell.`);
  const left = [{ title, examples: [], evidence: evidence.filter(Boolean).join("\n") }];
  cycle.move({ ...SETTLED, next, left, refusals: attempt });
  return outcome(attempt < attempts ? "again" : "exhausted", {});
};

const impasse: Step = ({ git, cycle, journal }, { failure }) => {
  const { built, left } = cycle.now();
  const where = left[0] ? `on ${JSON.stringify(left[0].title)}` : "on its plan";
  const lines = [
    `At an impasse ${where}, with ${counted(built.length, "behaviour")} built: ${failure.summary}`,
    ...journal.history().map((line) => `  ${line}`),
    `Its attempts are kept on ${git.branch}. Make its contract clearer, or split the cell.`,
  ];
  return { result: "impasse", message: lines.join("\n") };
};

export const CYCLE_STEPS = {
  "tdd/prepare": prepare,
  "tdd/plan": turnAt("plan", followPlan),
  "tdd/next": takeNext,
  "tdd/red": red,
  "tdd/green": green,
  "tdd/blue": turnAt("blue", finishing("blue")),
  "tdd/retry": retry,
  "tdd/rethink": turnAt("rethink", followPlan),
  "tdd/decide": decide,
  "tdd/triage": triage,
  "tdd/mend": turnAt(undefined, finishing("mended")),
  "tdd/impasse": impasse,
};
