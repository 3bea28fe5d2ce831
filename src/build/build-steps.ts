// The cells of workflows/build-cell.edn, which says in what order they run.
import { PACKAGE_CHECK } from "../gate/files-check.js";
import type { Delivery } from "../gate/gate.js";
import type { Failure, Phase } from "../journal/events.js";
import { counted } from "../syntax/words.js";
import type { ClosingWords } from "./reflection.js";
import type { Saving } from "./worktree.js";

/** How a worker's turn ended. */
export interface AgentResult {
  /** Why work on the cell cannot go on, through no fault of the cell's. */
  readonly stopped?: string;
  readonly remark?: string;
  readonly closing?: ClosingWords;
}

export interface BuildResources {
  readonly git: {
    readonly branch: string;
    readonly collecting: string;
    /** True where the work is in the user's checkout, and stays there. */
    readonly isInPlace: boolean;
    prepare(saving?: Saving): Promise<Pick<Delivery, "base" | "start">>;
    save(attempt: number): Promise<string>;
    merge(delivery: Omit<Delivery, "start">): Promise<Failure | undefined>;
  };
  readonly agent: (attempt: number, failure: Failure | undefined) => Promise<AgentResult>;
  readonly gate: (delivery: Delivery) => Promise<Failure | undefined>;
  /** Says why verified work must wait for the user, where it must. */
  readonly review: () => string | undefined;
  readonly journal: {
    enter(phase: Phase, attempt: number): void;
    refuse(attempt: number, failure: Failure): void;
    /** One line for each attempt that was refused under this contract. */
    history(): string[];
  };
}

export interface BuildInput {
  attempt: number;
  attempts: number;
  "awaits-gate": boolean;
  failure?: Failure;
}

export interface BuildOutput {
  result: "merged" | "held" | "impasse" | "stopped" | "blocked";
  message: string;
}

/** The data map. Each step is shown only the keys that the manifest gives it. */
type Data = BuildInput & Delivery & { remark?: string };
type Step<Shown = Data> = (resources: BuildResources, data: Shown) => object | Promise<object>;

const prepare: Step = async ({ git, journal }, data) => {
  journal.enter("preparing", data.attempt);
  return outcome(data["awaits-gate"] ? "finished" : "ready", await git.prepare());
};

const runAgent: Step = async ({ agent }, { attempt, failure }) => {
  const { stopped, remark = "" } = await agent(attempt, failure);
  if (stopped === undefined) return outcome("finished", { remark });
  return outcome("stopped", { result: "stopped", message: stopped });
};

const judge: Step = async ({ git, gate, journal }, { attempt, base, start, remark }) => {
  journal.enter("gate", attempt);
  const commit = await git.save(attempt);
  const failure = await gate({ base, start, commit });
  if (!failure) return outcome("passed", { commit });
  if (failure.check === PACKAGE_CHECK) {
    return outcome("request", { result: "blocked", message: packageAdvice(failure) });
  }
  const summary = remark ? `${failure.summary} ${remark}` : failure.summary;
  return refusal({ ...failure, summary });
};

const review: Step = (resources) => {
  const message = resources.review();
  return message === undefined
    ? outcome("approved", {})
    : outcome("held", { result: "held", message });
};

const merge: Step = async ({ git, journal }, { attempt, base, commit }) => {
  journal.enter("merging", attempt);
  const failure = await git.merge({ base, commit });
  if (failure) return refusal(failure);
  return outcome("merged", {
    result: "merged",
    message: git.isInPlace
      ? "Verified, in your checkout. Nothing was committed."
      : `Verified, and merged into ${git.collecting}.`,
  });
};

const retry: Step<Required<Data>> = ({ journal }, { attempt, attempts, failure }) => {
  journal.refuse(attempt, failure);
  if (attempt >= attempts) return outcome("exhausted", {});
  return outcome("again", { attempt: attempt + 1, "awaits-gate": false });
};

const impasse: Step<Required<Data>> = ({ git, journal }, { attempts, failure }) => ({
  result: "impasse",
  message:
    `At an impasse after ${counted(attempts, "attempt")}: ${failure.summary}\n` +
    journal
      .history()
      .map((line) => `  ${line}\n`)
      .join("") +
    (git.isInPlace
      ? "Its last attempt is left in your checkout."
      : `Its attempts are kept on ${git.branch}.`) +
    " Make its contract clearer, or split the cell.",
});

export const BUILD_STEPS = {
  "build/prepare": prepare,
  "build/agent": runAgent,
  "build/gate": judge,
  "build/review": review,
  "build/merge": merge,
  "build/retry": retry,
  "build/impasse": impasse,
};

export function packageAdvice({ summary }: Failure): string {
  return `${summary}\nInstall it and launch again, or say in the cell's doc that it must do without.`;
}

export function outcome(label: string, data: object): object {
  return { "mycelium/transition": label, ...data };
}

export function refusal(failure: Failure, label = "refused"): object {
  const defined = Object.entries<string | undefined>(failure).filter(
    ([, text]) => text !== undefined,
  );
  return outcome(label, { failure: Object.fromEntries(defined) });
}
