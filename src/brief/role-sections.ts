// The parts of a brief that differ by role, in test-first mode.
import { ROLE_AT, type Behaviour, type TurnStep } from "../journal/cycle.js";
import type { Failure } from "../journal/events.js";
import type { Role } from "../journal/roles.js";
import { planFileOf } from "../project/cell-files.js";
import type { ProjectCell } from "../project/cells.js";
import { importPath, type Surroundings } from "../project/surroundings.js";
import { DIALECTS } from "../scaffold/test-dialects.js";
import { literalOf } from "../schema/literal.js";
import { bullets, code, fenced, paragraphs, quoted, section } from "../system/markdown.js";
import { functionPhraseOf, sharedFileRules } from "./code-sections.js";
import { CLOSING_RULE } from "./lesson-sections.js";

/** One role's turn in the cycle. */
export interface Task {
  readonly step: TurnStep;
  /** The titles of the behaviours that are built. */
  readonly built: readonly string[];
  /** The first is the one at hand. */
  readonly left: readonly Behaviour[];
  readonly handoff?: { readonly from: string; readonly text: string };
  /** What the last attempt changed, where it was reverted. */
  readonly revertedDiff?: string;
}

const DUTIES: Record<TurnStep, string> = {
  plan: "Turn the contract into a list of behaviours, from the simplest up, each with example data. Cover every outcome, every example and all that the purpose says. Each behaviour costs three workers' turns, so list none that another implies. Where the cell is already written, list only what is new or must change; that may be nothing.",
  rethink:
    "The work is at an impasse on the behaviour below. Read the cell and its tests, then give another strategy: smaller or corrected behaviours to take its place, or, if the contract itself is at fault, a `contractChange`, which a person decides on. The failing test is taken back when you are done.",
  red: "RED: add a test for the behaviour below, and for no other. It must load, and fail on an assertion or on what the cell throws. Do not bend it to make it fail: if the cell does this already, a test that passes is taken too.",
  green:
    "GREEN: make all the tests pass, with the simplest code that is true to the contract. Later behaviours get tests of their own. If a test is wrong, say why and change nothing.",
  blue: "BLUE: make the cell's code simpler and easier to read, and change nothing that it does. Every test must still pass. If it is good as it is, leave it.",
  "mend-code":
    "Every behaviour is built, but the gate refused the cell. Mend its code, and keep every test passing.",
  "mend-test":
    "Every behaviour is built, but the gate refused the cell. Mend its tests, and keep every one of them, passing.",
};

export function taskSection(cell: ProjectCell, { step, built, left, handoff }: Task): string {
  const [behaviour, ...later] = left;
  const role = ROLE_AT[step];
  return paragraphs(
    `# Be the ${role} of the cell ${code(cell.id)}`,
    "A cell is one function with a fixed contract. This one is built test-first: an architect lists its behaviours, and for each a tester, a coder and a refactorer take turns. All that you need is on this page.",
    section("Your turn", DUTIES[step]),
    behaviour && section("The behaviour at hand", describeBehaviour(behaviour)),
    handoff && section(`From the ${handoff.from}`, fenced(handoff.text, "text")),
    section("Built so far", bullets(built)),
    role === "architect" && section("Planned for later", bullets(later.map(({ title }) => title))),
  );
}

function describeBehaviour({ title, examples, evidence }: Behaviour): string {
  return paragraphs(
    quoted(title),
    examples.length > 0 && fenced(examples.map((one) => literalOf(one)).join("\n"), "js"),
    evidence && fenced(evidence, "text"),
  );
}

export function revertSection({ check, summary, detail }: Failure, diff?: string): string {
  return section(
    "The last attempt was reverted",
    `The ${code(check)} check said:`,
    fenced(paragraphs(summary, detail), "text"),
    diff && `These changes were undone:\n\n${fenced(diff, "diff")}`,
  );
}

const PLAN_FORM = `{
  "behaviours": [
    {
      "title": "one line on what the cell does",
      "examples": [{ "input": {}, "transition": "an outcome, if it has several", "output": {} }]
    }
  ]
}`;

export function roleFilesSection(cell: ProjectCell, around: Surroundings, role: Role): string {
  const { source, test, contract } = cell.files;
  const types = `${code(contract)} is generated, and exports the types above with \`Context\` and \`Handler\`.`;
  if (role === "architect") {
    return section(
      "Your file",
      `Write your plan to ${code(planFileOf(cell))}, as JSON. You may read the cell, ${code(source)}, and its tests, ${code(test)}.`,
      fenced(PLAN_FORM, "json"),
      bullets([
        "An example's input and output must be whole, and keep to the contract. `fixture` names a state of the fakes.",
        'Give an example `"propose": true` if it settles something that the contract should say for good. A person decides whether it joins the manifest.',
        'In place of behaviours, `"contractChange"` says in words how the contract must change, and why. All work on the cell then waits for a person.',
      ]),
    );
  }
  return section(
    "Your file",
    role === "tester"
      ? `${code(test)}, for ${DIALECTS[around.runner].name}. It imports the cell from ${code(importPath(around, test, source))} and calls ${functionPhraseOf(cell)}. Read it first. You may read the cell, ${code(source)}, and not change it.`
      : `${code(source)}. The cell is ${functionPhraseOf(cell)}, and is a \`Handler\`. Read it first. You may read its tests, ${code(test)}, and not change them.`,
    types,
    ...sharedFileRules(cell),
  );
}

export function roleTestingSection(role: Role, command: string): string {
  const aim = {
    architect: "It checks your plan.",
    tester: "It passes where your test fails for the right reason.",
    coder: "It must pass.",
    refactorer: "It must pass.",
  }[role];
  return section("Testing", `Run this in the project's folder. ${aim}`, fenced(command, "sh"));
}

export function roleRules(role: Role, codeRules: readonly string[]): string[] {
  const own = {
    architect: ["Write no code and no test."],
    tester: [
      "Keep every test that is there, under its name. Import no other cell, and install nothing.",
      "Assert the values that the cell gives, and not only their shape. Skip no test.",
    ],
    coder: codeRules,
    refactorer: codeRules,
  }[role];
  return [
    "Change your one file and no other, or all of your turn is reverted.",
    ...own,
    "Do not commit, and do not use git. When you stop, your turn is verified and committed for you.",
    CLOSING_RULE,
  ];
}
