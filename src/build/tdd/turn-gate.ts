// The gate, for one role's turn. Like the whole gate, it runs on a bench and takes no worker's word.
import { join } from "node:path";
import type { Check } from "../../gate/check.js";
import { withCleanCheckout } from "../../gate/clean-checkout.js";
import { checkOwnership } from "../../gate/gate.js";
import { failingIn, wrongReasonIn } from "../../gate/red-check.js";
import type { TestCase } from "../../gate/test-cases.js";
import { runTestFile, tidied, type Checkout, type TestRun } from "../../gate/test-run.js";
import { resultOfTests } from "../../gate/tests-check.js";
import { codeDigestOf } from "../../gate/verification.js";
import {
  ROLE_CHECKS,
  skipping,
  verifyCell,
  type CheckedVerdict,
  type NamedChecks,
} from "../../gate/verify.js";
import { readCommitted } from "../../git/committed-files.js";
import { ROLE_AT, type TurnStep } from "../../journal/cycle.js";
import type { Failure } from "../../journal/events.js";
import { stubOf } from "../../scaffold/templates.js";
import { listed } from "../../syntax/words.js";
import { readText, replaceText } from "../../system/text-file.js";
import { filesOf } from "../assign.js";
import type { Job } from "../job.js";

/** The trees before and after a turn. */
export interface Trees {
  readonly from: string;
  readonly to: string;
}

export interface Ruling extends CheckedVerdict {
  /** After the tester's turn: the tests that fail, with their errors. Absent where none does. */
  readonly failing?: string;
}

const LONGEST_ERROR = 1500;

export class TurnGate {
  /** By the digest of the cell's two files. One turn's result is what the next is held against. */
  private readonly runs = new Map<string, TestRun>();

  constructor(private readonly job: Job) {}

  /** `planFailure` is what is wrong with the architect's plan, which is in no commit. */
  async judge(step: TurnStep, trees: Trees, planFailure?: Failure): Promise<Ruling> {
    const { context, cell } = this.job;
    const role = ROLE_AT[step];
    const delivery = { start: trees.from, commit: trees.to };
    const foreign = await checkOwnership(context, cell, delivery, {
      role,
      files: filesOf(cell, role),
    });
    const ownership = { name: "ownership", result: foreign ? "failed" : "passed" } as const;
    const rest = foreign
      ? { failure: foreign, warnings: [], checks: skipping(ROLE_CHECKS[role]) }
      : await this.judgeWork(step, trees, planFailure);
    return { ...rest, checks: [ownership, ...rest.checks] };
  }

  private async judgeWork(step: TurnStep, trees: Trees, planFailure?: Failure): Promise<Ruling> {
    const { context, cell } = this.job;
    const role = ROLE_AT[step];
    if (role === "architect") {
      const result = planFailure ? "failed" : "passed";
      return { failure: planFailure, warnings: [], checks: [{ name: "plan", result }] };
    }
    if (step === "blue" && trees.from === trees.to) return { warnings: [], checks: [] };

    let failing: string | undefined;
    const tests: Check = async (_, checkout) => {
      const run = await this.run(checkout);
      const failure =
        step === "red" ? wrongReasonIn(cell, run, checkout.folder) : resultOfTests(run).failure;
      if (failure || role !== "tester") return { failure };
      failing =
        failingIn(run)
          .map((test) => describeFailing(test, checkout))
          .join("\n\n") || undefined;
      return { failure: await this.holdAgainstEarlier(run, checkout, trees.from, step) };
    };
    // The harness's own checks for the role, with a closer look at the tests in place of its own.
    const wanted: NamedChecks = ROLE_CHECKS[step === "red" ? "tester" : "coder"].map(
      ([name, check]) => [name, name === "red" || name === "tests" ? tests : check],
    );
    const verdict = await withCleanCheckout(context, trees.to, (checkout) =>
      verifyCell(cell, checkout, wanted),
    );
    return { ...verdict, failing };
  }

  /** A tester drops no test and, for a behaviour, adds one that the cell or its stub fails. */
  private async holdAgainstEarlier(
    run: TestRun,
    checkout: Checkout,
    from: string,
    step: TurnStep,
  ): Promise<Failure | undefined> {
    const { context, cell, change, contractChange } = this.job;
    const { source, test } = cell.files;
    const refusal = (summary: string): Failure => ({ check: "red", summary });
    const earlierText = (await readCommitted(context.repository, from, [test]))(test) ?? "";
    const earlier = await this.runWith(checkout, test, earlierText);

    const lost = lacking(namesOf(earlier, "passed", "failed"), namesOf(run, "passed", "failed"));
    // Where the cell is to behave differently, an old test may have become wrong.
    if (lost.length > 0 && change === undefined && contractChange === undefined) {
      return refusal(
        `It removed, renamed or skipped ${listed(
          lost.map((name) => JSON.stringify(name)),
          3,
        )}.`,
      );
    }
    if (step !== "red") return undefined;
    if (lacking(namesOf(run, "failed"), namesOf(earlier, "failed")).length > 0) return undefined;
    const added = lacking(namesOf(run, "passed"), namesOf(earlier, "passed", "failed"));
    if (added.length === 0) return refusal("It added no test.");
    const onStub = await this.runWith(checkout, source, stubOf(cell, context.around));
    if (added.some((name) => namesOf(onStub, "failed").includes(name))) return undefined;
    return refusal(
      "Its new test passes, on the stub too: call the cell, and assert what it gives.",
    );
  }

  private async run(checkout: Checkout): Promise<TestRun> {
    const run = await runTestFile(checkout, this.job.cell.files.test);
    this.runs.set(this.digestIn(checkout), run);
    return run;
  }

  /** The tests' result with one of the two files swapped for this text. */
  private async runWith(checkout: Checkout, file: string, text: string): Promise<TestRun> {
    const path = join(checkout.folder, file);
    const delivered = readText(path) ?? "";
    replaceText(path, text);
    const run = this.runs.get(this.digestIn(checkout)) ?? (await this.run(checkout));
    replaceText(path, delivered);
    return run;
  }

  private digestIn({ folder }: Checkout): string {
    return codeDigestOf(this.job.cell, (file) => readText(join(folder, file)));
  }
}

function describeFailing({ name, error = "" }: TestCase, { folder }: Checkout): string {
  return `${name}\n${tidied(`${error}\n`, folder).slice(0, LONGEST_ERROR)}`;
}

function namesOf({ cases }: TestRun, ...results: TestCase["result"][]): string[] {
  return cases.filter(({ result }) => results.includes(result)).map(({ name }) => name);
}

/** The names that `others` does not have as often. Two tests may share a name. */
function lacking(names: readonly string[], others: readonly string[]): string[] {
  const unmatched = [...others];
  return names.filter((name) => {
    const index = unmatched.indexOf(name);
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
}
