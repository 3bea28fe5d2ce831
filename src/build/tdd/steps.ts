// The cells of workflows/tdd-cell.yaml, which says in what order they run.
import type { Handler as Blue } from "../../../workflows/types/tdd/blue.contract.js";
import type { Handler as Decide } from "../../../workflows/types/tdd/decide.contract.js";
import type { Handler as Green } from "../../../workflows/types/tdd/green.contract.js";
import type { Handler as Impasse } from "../../../workflows/types/tdd/impasse.contract.js";
import type { Handler as Mend } from "../../../workflows/types/tdd/mend.contract.js";
import type { Handler as Next } from "../../../workflows/types/tdd/next.contract.js";
import type { Handler as PlanFirst } from "../../../workflows/types/tdd/plan.contract.js";
import type { Handler as Prepare } from "../../../workflows/types/tdd/prepare.contract.js";
import type { Handler as Red } from "../../../workflows/types/tdd/red.contract.js";
import type { Handler as Rethink } from "../../../workflows/types/tdd/rethink.contract.js";
import type { Handler as Retry } from "../../../workflows/types/tdd/retry.contract.js";
import type { Handler as Triage } from "../../../workflows/types/tdd/triage.contract.js";
import type { Plan } from "../../gate/checks/plan.js";
import { request } from "../../gate/checks/request.js";
import { excerptOf } from "../../gate/verdict.js";
import { ROLE_AT, roleAt, type Behaviour, type TurnStep } from "../../journal/cycle.js";
import type { Failure } from "../../journal/events.js";
import { TRANSITION } from "../../project/contract/samples.js";
import { counted } from "../../syntax/words.js";
import type { Resources } from "../resources.js";
import { adviceAtImpasse } from "../steps.js";
import type { Kept } from "./turn.js";

type TurnResources = Pick<Resources, "turn" | "cycle" | "mail">;

/** How a worker's turn leaves its step. */
type TurnOutcome<Label> =
  | { [TRANSITION]: Label }
  | { [TRANSITION]: "reverted"; failure: Failure }
  | { [TRANSITION]: "stopped"; result: "stopped" | "blocked"; message: string };

/** In one launch. A third strategy is unlikely to be better, and each is paid for. */
const MOST_RETHINKS = 2;
/** What every verdict on a turn clears. */
const SETTLED = { turn: null, reverted: null, reverts: 0 };

const prepare: Prepare = async ({ git, cycle, journal }) => {
  journal.enter("preparing", 1);
  const commits = await git.prepare();
  await cycle.standOn(commits.base);
  return { [TRANSITION]: cycle.now().next, ...commits };
};

/** A step that is one worker's turn. `onKept` says what follows where its work stands. */
function turnAt<const Label extends string>(
  step: TurnStep | undefined,
  onKept: (resources: TurnResources, kept: Kept) => Label,
): (
  resources: TurnResources,
  data: { base: string; failure?: Failure },
) => Promise<TurnOutcome<Label>> {
  return async (resources, { failure }) => {
    const { cycle, turn } = resources;
    const taken = step ?? (cycle.now().next === "mend-test" ? "mend-test" : "mend-code");
    const end = await turn(taken, failure);
    if (end.kind === "kept") return { [TRANSITION]: onKept(resources, end) };
    if (end.kind !== "reverted")
      return { [TRANSITION]: "stopped", result: end.kind, message: end.message };
    if (taken === "blue") finishBehaviour(resources);
    else cycle.move({ turn: null, reverted: end.trees, reverts: cycle.now().reverts + 1 });
    return { [TRANSITION]: "reverted", failure: end.failure };
  };
}

/** A plan takes the place of the behaviour at hand, if there is one. */
function followPlan({ cycle, mail }: TurnResources, { plan, words }: Kept): "proposed" | "planned" {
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

function finishBehaviour({ cycle, mail }: TurnResources, words?: string): void {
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

const red: Red = turnAt("red", (resources, { from, failing, words }) => {
  if (failing === undefined) {
    finishBehaviour(resources, words);
    return "covered";
  }
  resources.mail.handOff("tester", "coder", words, `These tests fail:\n\n${failing}`);
  resources.cycle.move({ ...SETTLED, next: "green", beforeTest: from });
  return "red";
});

const green: Green = turnAt("green", ({ cycle, mail }, { words, diff }) => {
  mail.handOff("coder", "refactorer", words, `Every test passes, after this change:\n\n${diff}`);
  cycle.move({ ...SETTLED, next: "blue", beforeTest: null });
  return "green";
});

const blue: Blue = turnAt("blue", (resources, { words }) => {
  finishBehaviour(resources, words);
  return "blue";
});

const mend: Mend = turnAt(undefined, (resources, { words }) => {
  finishBehaviour(resources, words);
  return "mended";
});

const takeNext: Next = ({ cycle }) => {
  const { left, refusals } = cycle.now();
  return left.length > 0
    ? { [TRANSITION]: "more" }
    : { [TRANSITION]: "built", attempt: refusals + 1 };
};

const retry: Retry = ({ cycle, mail }, { attempts, failure }) => {
  const { next, reverts, rethinks } = cycle.now();
  if (next === "blue" || next === "decide" || next === "gate") {
    throw new Error(`No turn is reverted and taken again at the step "${next}".`);
  }
  if (reverts < attempts) return { [TRANSITION]: next };
  const role = roleAt(next) ?? "architect";
  if (role === "architect" || rethinks >= MOST_RETHINKS) return { [TRANSITION]: "exhausted" };
  const story = `An impasse: ${counted(reverts, "turn")} of the ${role} in a row had to be reverted.`;
  mail.handOff(role, "architect", undefined, `${story} The last: ${failure.summary}`);
  cycle.move({ next: "rethink", reverts: 0, rethinks: rethinks + 1 });
  return { [TRANSITION]: "rethink" };
};

const decide: Decide = ({ cycle, mail }) => {
  const { proposal, left } = cycle.now();
  const { text, answer } = mail.proposal(proposal) ?? {};
  if (text !== undefined && (answer === undefined || answer.result === "accepted")) {
    const message = answer
      ? `You accepted a change to its contract: make it in the manifest, and launch again.\n${text}`
      : `The architect proposes a change to its contract, which is yours to decide: see "mycelium inbox".\n${text}`;
    return { [TRANSITION]: "waiting", result: "impasse", message };
  }
  const declined = `This was declined, so find a way within the contract:\n${text ?? ""}`;
  mail.handOff("person", "architect", answer?.text, declined);
  cycle.move({ next: left.length > 0 ? "rethink" : "plan", proposal: null });
  return { [TRANSITION]: "declined" };
};

/** The checks that refuse a cell for what it does, and not for how it is written. */
const OF_BEHAVIOUR = ["contract", "examples", "ensures", "throws", "outcomes", "change"];

const triage: Triage = ({ cycle, mail, journal }, { attempt, attempts, failure }) => {
  journal.refuse(attempt, failure);
  const { check, summary, detail, input, output } = failure;
  const mending = cycle.blamesTests(failure) ? "mend-test" : "mend-code";
  const repair = OF_BEHAVIOUR.includes(check) ? "red" : mending;
  const next = check === request.name ? "plan" : repair;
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
  return { [TRANSITION]: attempt < attempts ? "again" : "exhausted" };
};

const impasse: Impasse = ({ git, cycle, journal }, { failure }) => {
  const { built, left } = cycle.now();
  const where = left[0] ? `on ${JSON.stringify(left[0].title)}` : "on its plan";
  const lines = [
    `At an impasse ${where}, with ${counted(built.length, "behaviour")} built: ${failure.summary}`,
    ...[...journal.history(), ...excerptOf(failure)].map((line) => `  ${line}`),
    `Its attempts are kept on ${git.branch}. ${adviceAtImpasse(journal, failure)}`,
  ];
  return { result: "impasse", message: lines.join("\n") };
};

export const CYCLE_STEPS = {
  "tdd/prepare": prepare,
  "tdd/plan": turnAt("plan", followPlan) satisfies PlanFirst,
  "tdd/next": takeNext,
  "tdd/red": red,
  "tdd/green": green,
  "tdd/blue": blue,
  "tdd/retry": retry,
  "tdd/rethink": turnAt("rethink", followPlan) satisfies Rethink,
  "tdd/decide": decide,
  "tdd/triage": triage,
  "tdd/mend": mend,
  "tdd/impasse": impasse,
};
