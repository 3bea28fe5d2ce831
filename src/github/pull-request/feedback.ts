// Each comment and each failed check becomes one note in the journal, which is how it counts once.
import * as z from "zod";
import { ownPaths } from "../../build/cell-branch.js";
import {
  codeDigestOf,
  filesBehind,
  recordVerdict,
  sharedDigestOf,
} from "../../gate/verification.js";
import { readCommitted } from "../../git/committed-files.js";
import { FEEDBACK_SENDER } from "../../journal/message-events.js";
import { gistOf } from "../../journal/message-words.js";
import { leaveNote } from "../../journal/messages.js";
import type { ProjectCell } from "../../project/cells.js";
import type { Check } from "../checks.js";
import { mayWrite, type Pull, type Review, type ReviewComment } from "../pulls.js";
import { excerptAgainst } from "./blame.js";
import type { Filing, PullRequestTarget } from "./filing.js";

/** A cell whose checks keep failing goes to the person after this many commits. */
const MOST_REPAIRS = 3;
const LONGEST_TEXT = 6000;
const LINES_OF_DIFF = 6;

const markSchema = z.object({ key: z.string(), pull: z.string(), failedAt: z.string().optional() });
type Mark = z.output<typeof markSchema>;

export interface News {
  readonly checks: readonly Check[];
  readonly comments: readonly ReviewComment[];
  readonly reviews: readonly Review[];
}

/** Sorts what is said on a pull request: to the cell that owns the file, or else to the person. */
export class Feedback {
  private readonly pull: Pull;

  constructor(
    private readonly target: PullRequestTarget,
    private readonly filing: Filing,
    /** Logins that are heeded, though they may not push. */
    private readonly trusted: readonly string[],
  ) {
    this.pull = filing.pull;
  }

  async sort({ checks, comments, reviews }: News): Promise<void> {
    const known = new Set(this.marks().map(({ key }) => key));
    for (const comment of comments) {
      if (!known.has(`comment ${comment.id}`)) await this.sortComment(comment);
    }
    for (const { id, user, state, body, html_url } of reviews) {
      if (known.has(`review ${id}`) || state === "APPROVED" || body.trim() === "") continue;
      const words = (await this.isHeeded(user)) ? `\n\n${body}` : "";
      this.note({ key: `review ${id}` }, `${user} reviewed it as a whole: ${html_url}${words}`);
    }
    for (const check of checks) {
      if (check.result === "failed" && !known.has(check.key)) await this.sortCheck(check);
    }
  }

  /** A comment starts a worker on the user's machine, so it takes the right to push, or their word. */
  async isHeeded(login: string): Promise<boolean> {
    const named = [this.pull.user, ...this.trusted].map((one) => one.toLowerCase());
    return named.includes(login.toLowerCase()) || mayWrite(this.target.github, login);
  }

  private async sortComment(comment: ReviewComment): Promise<void> {
    const { id, user, path, body, diff_hunk, html_url } = comment;
    const mark = { key: `comment ${id}` };
    const cell = this.cells().find((one) => this.pathsOf(one).includes(path));
    if (!(await this.isHeeded(user))) {
      // Its text is left out, since a conductor that reads the inbox may be an agent too.
      this.note(mark, `${user}, who may not push, commented. No worker is started: ${html_url}`);
    } else if (cell) {
      const lines = diff_hunk.split("\n").slice(-LINES_OF_DIFF).join("\n");
      const place = lines === "" ? "" : `It is on the last of these lines:\n${lines}`;
      await this.fail(cell);
      this.note(mark, `${user} commented on ${path}:\n\n${body}\n\n${place}`, cell);
    } else {
      this.note(mark, `${user} commented on ${path}, which no worker owns: ${html_url}\n\n${body}`);
    }
  }

  private async sortCheck(check: Check): Promise<void> {
    const { key, name, url = "" } = check;
    const failedAt = this.filing.account.commit;
    const evidence = await check.evidence();
    const blamed = this.cells().flatMap((cell) => {
      const excerpt = excerptAgainst(this.pathsOf(cell), evidence);
      return excerpt === undefined ? [] : { cell, excerpt };
    });
    if (blamed.length === 0) {
      this.note({ key }, `The check ${name} fails, and blames no cell's file. ${url}`);
    }
    for (const { cell, excerpt } of blamed) {
      const commits = new Set(this.marks(cell).flatMap((mark) => mark.failedAt ?? []));
      if (commits.add(failedAt).size > MOST_REPAIRS) {
        this.note(
          { key },
          `${name} still fails in ${cell.id}, after ${MOST_REPAIRS} repairs. ${url}`,
        );
        continue;
      }
      await this.fail(cell);
      this.note({ key, failedAt }, `The check ${name} fails:\n\n${excerpt}`, cell);
    }
  }

  /** A note about a cell goes into its briefs until it is next merged. */
  private note(mark: Omit<Mark, "pull">, text: string, cell?: ProjectCell): void {
    const { context, collecting } = this.target;
    const note = leaveNote(context.journal, {
      ...{ from: FEEDBACK_SENDER, to: cell ? "worker" : "person", cell: cell?.id },
      workflow: collecting.lineage.at(-1),
      text: text.trim().slice(0, LONGEST_TEXT),
      payload: { ...mark, pull: this.pull.html_url } satisfies Mark,
    });
    context.report(`${cell?.id ?? "For you"}: ${gistOf(note)}`);
  }

  /** As it stands on the branch, the cell is failing until a worker has been through the gate. */
  private async fail(cell: ProjectCell): Promise<void> {
    const { repository, journal } = this.target.context;
    const ledger = journal.read();
    const { commit } = this.filing.account;
    const read = await readCommitted(repository, commit, filesBehind(cell, ledger));
    const { sharedFiles = [], typeFiles } = ledger.verdictsOf(cell.id).at(-1) ?? {};
    recordVerdict(journal, cell, {
      ...{ cell: cell.id, code: codeDigestOf(cell, read), contract: cell.digest, delivered: false },
      ...{ sharedFiles, typeFiles, shared: sharedDigestOf({ sharedFiles, typeFiles }, read) },
      failure: {
        check: FEEDBACK_SENDER,
        summary: `Pull request ${this.pull.number} has feedback on it.`,
      },
    });
  }

  private marks(cell?: ProjectCell): Mark[] {
    const { mail } = this.target.context.journal.read();
    return (cell ? mail.about(cell.id) : mail.all())
      .flatMap(({ payload }) => markSchema.safeParse(payload).data ?? [])
      .filter(({ pull }) => pull === this.pull.html_url);
  }

  private cells(): ProjectCell[] {
    return this.filing.account.cells.map(({ cell }) => cell);
  }

  private pathsOf(cell: ProjectCell): string[] {
    return ownPaths(this.target.context, cell);
  }
}
