import type { CheckRecord, Failure } from "../../src/journal/events.js";
import type { AttemptStory } from "../../src/journal/job-history.js";
import { describeSpending } from "../../src/journal/usage.js";
import { element } from "../dom.js";
import { icon } from "./icons.js";
import { present, type Content } from "./parts.js";

const MARKS = { passed: "check", failed: "close", skipped: "dash" } as const;
const WORDS = { passed: "passed", failed: "failed", skipped: "not run" };

const QUESTIONS = new Map(
  Object.entries({
    ownership: "Did it change only its own files?",
    packages: "Did it leave your installed packages alone?",
    keys: "Are its files free of API keys?",
    helpers: "Does it call only the helpers that it names?",
    ambient: "Does it reach nothing but its resources?",
    state: "Does the same input give the same result again?",
    request: "Did it make the change that was asked for, or say why none is needed?",
    callers: "Do your own tests of its file still pass?",
    mutants: "How much of its code do the examples and rules vouch for?",
    "old-tests": "Do the tests from before the change still pass?",
    "cross-check": "Does a second worker's version give the same results?",
    "pre-commit": "Does your pre-commit hook take its files?",
    merge: "Can it be merged with the work before it?",
    plan: "Is the plan a list of behaviours whose examples keep to the contract?",
    red: "Is there a new test, which fails on an assertion or in the cell?",
    imports: "Does it import no other cell, and no missing package?",
    files: "Are both files written?",
    fakes: "Does each resource that it needs have a fake?",
    types: "Does it type-check against its contract?",
    contract: "Does it keep its contract, on the examples and on generated inputs?",
    tests: "Do its tests pass?",
    teeth: "Do its tests fail on a stand-in for the cell?",
    outcomes: "Do its tests reach each outcome?",
    commands: "Do the project's own commands pass?",
    change: "Do its tests fail on the old code?",
  }),
);

/** A refusal from outside the gate's list, such as the merge's, counts as one more check. */
export function checksOf({ checks = [], failure }: AttemptStory): CheckRecord[] {
  const isListed = !failure || checks.some(({ result }) => result === "failed");
  return isListed ? checks : [...checks, { name: failure.check, result: "failed" }];
}

export function checkList(checks: CheckRecord[], label: string): Content {
  const items = checks.map(({ name, result }) => {
    const said = element("span", { class: "unseen" }, ` ${WORDS[result]}`);
    const attributes = { "data-result": result, title: QUESTIONS.get(name) };
    return element("li", attributes, icon(MARKS[result]), name, said);
  });
  return items.length > 0 && element("ul", { class: "checks", "aria-label": label }, ...items);
}

/** Such as "Attempt 2", or in test-first mode "The coder's attempt 2". */
export function titleOf({ number, role }: AttemptStory): string {
  return role ? `The ${role}'s attempt ${number}` : `Attempt ${number}`;
}

export function attemptDetails(attempt: AttemptStory): HTMLElement {
  const { number, agent = "the gate alone", model, usage, warnings = [], failure } = attempt;
  const facts = [agent, model, describeSpending(usage)].filter(Boolean).join(" · ");
  const content = [
    element(
      "p",
      {},
      element("b", {}, titleOf(attempt)),
      element("span", { class: "aside" }, facts),
    ),
    checkList(checksOf(attempt), `The gate, on attempt ${number}`),
    failure && element("p", {}, failure.summary),
    ...(failure ? evidenceOf(failure) : []),
    ...warnings.map((warning) => element("p", { class: "caution" }, icon("warning"), warning)),
  ];
  return element("li", { class: "attempt" }, ...present(content));
}

export function evidenceOf({ input, output, detail }: Failure): Content[] {
  const lines = [input && `Input:  ${input}`, output && `Output: ${output}`, detail];
  const text = lines.filter(Boolean).join("\n");
  return [text && element("pre", { tabindex: 0 }, text)];
}
