import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { Journal } from "../../journal/journal.js";
import { FEEDBACK_SENDER } from "../../journal/message-events.js";
import { listed } from "../../syntax/words.js";
import { checksOn, type Check } from "../checks.js";
import { GitHubFailure } from "../github.js";
import { objectorsIn, pullSchema, reviewCommentsOf, reviewsOf, type Pull } from "../pulls.js";
import { faultsIn } from "./account.js";
import { Feedback } from "./feedback.js";
import {
  file,
  PullClosed,
  type Filing,
  type FilingOptions,
  type PullRequestTarget,
} from "./filing.js";

export interface WatchOptions {
  /** Gives cells to workers. Without it, feedback is not read, and the first obstacle is the end. */
  readonly reassign?: (cells: string[]) => Promise<void>;
  /** GitHub's word for the way to merge. Without it, nothing is merged. */
  readonly mergeBy?: string;
  readonly trusted: readonly string[];
  readonly intervalMs: number;
}

export interface Ending {
  readonly state: "open" | "merged" | "closed";
  /** Why it is not merged, where it was to be. */
  readonly obstacle?: string;
}

const AGAIN = "look again";
type Step = Ending | typeof AGAIN;

/** Checks appear a while after a push, so green must last. With none at all, it must last longer. */
const LOOKS = { withChecks: 2, without: 4 };

/** The filing with which a watch begins. It outlasts the same failures as the watch. */
export async function fileWithRetries(
  target: PullRequestTarget,
  options: FilingOptions,
  intervalMs: number,
): Promise<Filing> {
  const { report, signal } = target.context;
  let lastWords = "";
  for (;;) {
    try {
      return await file(target, options);
    } catch (error) {
      const words = wordsOnPassing(error);
      if (words !== lastWords) report(words);
      lastWords = words;
    }
    await delay(intervalMs, undefined, { signal });
  }
}

/** A network that is down, or a server that is, is tried again. Any other error is thrown. */
function wordsOnPassing(error: unknown): string {
  if (!(error instanceof GitHubFailure) || !error.isPassing) throw error;
  return `${error.message} It is tried again.`;
}

/** Looks at a pull request again and again, until it is merged or closed, or the user stops. */
export class PullRequestWatcher {
  private greenLooks = 0;
  private lastWords = "";
  /** The ids of the notes for which a cell was launched. */
  private readonly tried = new Set<string>();
  /** A verdict can come, or go, with no new commit. Reading this journal notes that. */
  private readonly verdicts: Journal;
  private hasNewVerdict = false;

  constructor(
    private readonly target: PullRequestTarget,
    public filing: Filing,
    private readonly options: WatchOptions,
  ) {
    this.verdicts = new Journal(target.context.journal.file, ({ type }) => {
      if (type === "verdict" || type === "integrated") this.hasNewVerdict = true;
    });
    const ledger = this.verdicts.read();
    this.hasNewVerdict = false;
    // What an earlier watch left is taken up, unless it has come to wait for the user.
    for (const { id, cell } of this.openFeedback()) {
      const result = ledger.jobOf(cell)?.end?.result ?? "stopped";
      if (result !== "merged" && result !== "stopped") this.tried.add(id);
    }
  }

  async keep(): Promise<Ending> {
    const { signal } = this.target.context;
    try {
      for (;;) {
        const ending = await this.look().catch((error: unknown) => this.outlast(error));
        if (ending !== AGAIN) return ending;
        await delay(this.options.intervalMs, undefined, { signal });
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      return { state: "open", obstacle: this.options.mergeBy && "The wait was stopped." };
    }
  }

  private async look(): Promise<Step> {
    const { github, collecting } = this.target;
    const { reassign, trusted } = this.options;
    const pull = await github.get(`pulls/${this.filing.pull.number}`, pullSchema);
    if (pull.state !== "open") return { state: pull.merged_at ? "merged" : "closed" };
    const { commit } = this.filing.account;
    this.verdicts.read();
    const hasMoved = pull.head.sha !== commit || (await collecting.tip()) !== commit;
    if (hasMoved || this.hasNewVerdict) return this.refile();

    const checks = await checksOn(github, commit);
    const reviews = await reviewsOf(github, pull);
    const feedback = new Feedback(this.target, this.filing, trusted);
    if (reassign) {
      if (this.isAtWork()) return this.waitFor("Workers are at work on it.");
      const comments = await reviewCommentsOf(github, pull);
      await feedback.sort({ checks, comments, reviews });
      const due = this.openFeedback().filter(({ id }) => !this.tried.has(id));
      for (const { id } of due) this.tried.add(id);
      const cells = new Set(due.map(({ cell }) => cell));
      if (cells.size > 0) return reassign([...cells]).then(() => this.refile());
    }
    const objectors = [];
    for (const login of objectorsIn(reviews)) {
      if (await feedback.isHeeded(login)) objectors.push(login);
    }
    return this.weigh(pull, checks, objectors);
  }

  private async weigh(pull: Pull, checks: Check[], objectors: string[]): Promise<Step> {
    const named = (...results: Check["result"][]): string =>
      listed(checks.filter(({ result }) => results.includes(result)).map(({ name }) => name));
    const [failed, pending] = [named("failed", "halted"), named("pending")];
    const faults = listed(faultsIn(this.filing.account));
    const obstacle = [
      failed && `These checks do not pass: ${failed}.`,
      faults && `The gate has not passed it: ${faults}. Run "mycelium work".`,
      objectors.length > 0 && `Changes are requested by ${listed(objectors)}.`,
      pull.mergeable === false && "It conflicts with its base: pull that, and launch again.",
      pull.mergeable_state === "behind" &&
        "It must be up to date: pull its base, and launch again.",
      pull.draft && "It is a draft.",
    ].find((words): words is string => Boolean(words));
    if (obstacle)
      return this.options.reassign ? this.waitFor(obstacle) : { state: "open", obstacle };
    if (pending) return this.waitFor(`Waiting for ${pending}.`);
    // An administrator's merge would go through all the same.
    if (pull.mergeable_state === "blocked")
      return this.waitFor("Waiting for a required review or check.");
    if (pull.mergeable !== true) return AGAIN;

    this.say(checks.length > 0 ? "It is green." : "It has no checks.");
    const isSettled = ++this.greenLooks >= LOOKS[checks.length > 0 ? "withChecks" : "without"];
    return isSettled && this.options.mergeBy !== undefined ? this.merge(pull) : AGAIN;
  }

  /** GitHub refuses, with 409, where the branch has moved from the commit that was seen green. */
  private async merge({ number }: Pull): Promise<Step> {
    const order = { sha: this.filing.account.commit, merge_method: this.options.mergeBy };
    const merged = z.object({ merged: z.literal(true) });
    try {
      await this.target.github.send("PUT", `pulls/${number}/merge`, order, merged);
      return { state: "merged" };
    } catch (error) {
      if (!(error instanceof GitHubFailure)) throw error;
      if (error.status === 409) return this.waitFor("The branch moved just before the merge.");
      if (error.status === 405) return { state: "open", obstacle: error.message };
      throw error;
    }
  }

  private async refile(): Promise<Step> {
    this.greenLooks = 0;
    this.verdicts.read();
    const [before, { isNew }] = [this.filing.account.commit, this.filing];
    this.filing = { ...(await file(this.target, { onlyUpdates: true })), isNew };
    this.hasNewVerdict = false;
    const { commit } = this.filing.account;
    if (commit !== before) this.say(`It is now at ${commit.slice(0, 7)}.`);
    return AGAIN;
  }

  /** Feedback that came in now would miss the brief, and count as dealt with at the merge. */
  private isAtWork(): boolean {
    const ledger = this.target.context.journal.read();
    const jobs = this.filing.account.cells.flatMap(({ cell }) => ledger.jobOf(cell.id) ?? []);
    return jobs.some((job) => ledger.isLive(job));
  }

  private openFeedback(): { id: string; cell: string }[] {
    const cells = new Set(this.filing.account.cells.map(({ cell }) => cell.id));
    const open = this.target.context.journal.read().mail.open();
    return open.flatMap(({ id, from, cell = "" }) =>
      from === FEEDBACK_SENDER && cells.has(cell) ? { id, cell } : [],
    );
  }

  private outlast(error: unknown): Step {
    // The next look tells whether it was merged.
    if (error instanceof PullClosed) return AGAIN;
    return this.waitFor(wordsOnPassing(error));
  }

  private waitFor(words: string): Step {
    this.greenLooks = 0;
    this.say(words);
    return AGAIN;
  }

  private say(words: string): void {
    if (words !== this.lastWords) this.target.context.report(words);
    this.lastWords = words;
  }
}
