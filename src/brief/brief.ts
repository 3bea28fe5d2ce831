import { CROSS_CHECK } from "../journal/cross-check.js";
import { ROLE_AT } from "../journal/cycle.js";
import type { Failure } from "../journal/events.js";
import type { Message } from "../journal/messages.js";
import { SCENARIO_CHECK } from "../journal/scenario-check.js";
import type { ProjectCell } from "../project/cells.js";
import { sampleSection } from "../project/contract/examples.js";
import { contractSections } from "../project/contract/text.js";
import type { Language } from "../project/language.js";
import { importPath, type Surroundings } from "../project/surroundings.js";
import { missingFile } from "../scaffold/obstacles.js";
import { DIALECTS } from "../scaffold/test-dialects.js";
import { holdsExamples } from "../scaffold/test-template.js";
import { bullets, code, fenced, paragraphs, quoted, section } from "../system/markdown.js";
import { idWord } from "../system/shell-word.js";
import {
  functionPhraseOf,
  resourceSection,
  sharedCodeSection,
  sharedFileRules,
} from "./code-sections.js";
import { lessonSections, reflectionSection } from "./lesson-sections.js";
import { ASKING_SECTION, messageSections } from "./message-sections.js";
import { SECTIONS, worded, type Sections } from "./override.js";
import {
  revertSection,
  roleFilesSection,
  roleRules,
  roleTestingSection,
  taskSection,
  type Task,
} from "./role-sections.js";
import { codeRulesOf, rulesOf } from "./rules.js";

export interface Occasion {
  /** What starts Mycelium in the worker's shell. */
  readonly program: string;
  /** Why the work that stands in the cell's files was refused. */
  readonly failure?: Failure;
  /** How the contract differs from the one that the cell's code was written for. */
  readonly contractChange?: string;
  /** What is to behave differently in a cell that passes. */
  readonly change?: string;
  /** True where the gate refuses the code as it stands, unless it is told why. */
  readonly mustChange?: boolean;
  /** The section for a worker that has no worktree of its own. */
  readonly sharedFolder?: string;
  /** What was asked and noted about the cell, oldest first. */
  readonly messages?: readonly Message[];
  /** True where a launcher hears the worker's questions. */
  readonly mayAsk?: boolean;
  /** On the attempts that were refused, oldest first. */
  readonly reflections?: readonly string[];
  /** Present where the worker has one role in the test-first cycle. */
  readonly task?: Task;
  /** True for the second worker of a cross-check, who starts from the stub and writes no tests. */
  readonly isSecond?: boolean;
}

/** All that a worker needs to write one cell. It names no other. */
export function briefOf(cell: ProjectCell, around: Surroundings, occasion: Occasion): string {
  const refusal = missingFile(around.project, cell);
  if (refusal) throw refusal;
  const { task } = occasion;
  const sections = sectionsOf(cell, around, occasion);
  const role = task ? ROLE_AT[task.step] : "worker";
  const text = worded(around.project, role, {
    ...sections,
    standard: paragraphs(...SECTIONS.map((name) => sections[name])),
    sample: sampleSection(cell),
    cell: cell.id,
    role,
    cellFile: cell.files.source,
    testFile: cell.files.test,
  });
  return `${text.trimEnd()}\n`;
}

function sectionsOf(cell: ProjectCell, around: Surroundings, occasion: Occasion): Sections {
  const { task, failure, change, contractChange, isSecond, reflections = [] } = occasion;
  const command = `${occasion.program} test ${idWord(cell.id)}`;
  const refusal = failure && failureSection(failure, occasion);
  const shared = {
    failure: paragraphs(refusal, reflectionSection(reflections)),
    change: paragraphs(
      change && (isSecond ? wishSection(change) : requestSection(change, task)),
      contractChange && changeSection(contractChange, task),
      occasion.mustChange && (!task || ROLE_AT[task.step] === "architect") && UNCHANGED_SECTION,
    ),
    contract: contractSections(cell),
    answers: messageSections(cell, occasion.messages ?? []),
    resources: cell.language ? "" : resourceSection(cell, around),
    sharedCode: cell.language ? "" : sharedCodeSection(cell, around),
    lessons: lessonSections(around.project, cell.id),
    asking: occasion.mayAsk ? ASKING_SECTION : "",
  };
  if (task) {
    const role = ROLE_AT[task.step];
    return {
      ...shared,
      task: taskSection(cell, task),
      files: roleFilesSection(cell, around, role),
      testing: roleTestingSection(role, command),
      rules: section("Rules", bullets(roleRules(role, codeRulesOf(cell)))),
    };
  }
  return {
    ...shared,
    task: `# Write the cell ${code(cell.id)}`,
    files: cell.language
      ? foreignFilesSection(cell, cell.language)
      : cell.impl
        ? sharedFileSection(cell, around, isSecond)
        : filesSection(cell, around, occasion),
    testing: `Run this in the project's folder until it passes:\n\n${fenced(command, "sh")}`,
    rules: paragraphs(section("Rules", bullets(rulesOf(cell, isSecond))), occasion.sharedFolder),
  };
}

const UNCHANGED_SECTION = section(
  "If no change is needed",
  "The cell was written before what this page now asks. If its code does all of that already, leave it, and end with a line that starts `Unchanged:` and says why. The user is shown that line. Without it, the same code is refused.",
);

function filesSection(cell: ProjectCell, around: Surroundings, occasion: Occasion): string {
  const { source, test } = cell.files;
  const own = `${code(source)}: the cell, a \`Handler\` of \`(resources, data, context)\`.`;
  if (occasion.isSecond) return section("Your file", `${own} Read it first.`);
  // After a first attempt, the files are a worker's, and not those that the project has.
  const isFresh = !occasion.failure && !occasion.change && !occasion.contractChange;
  const hasCalls = cell.contracts.some(({ step }) => step.cell.examples.some(({ calls }) => calls));
  const examples =
    isFresh && holdsExamples(cell, around)
      ? ` It already holds the examples${hasCalls ? ", but for their calls" : ""}.`
      : "";
  return section(
    "Your two files",
    bullets([own, `${code(test)}: its tests, for ${DIALECTS[around.runner].name}.${examples}`]),
  );
}

function sharedFileSection(cell: ProjectCell, around: Surroundings, isSecond = false): string {
  const { source, test, contract } = cell.files;
  const tests = `${code(test)}: its tests, for ${DIALECTS[around.runner].name}. They import the function from ${code(importPath(around, test, source))} and call it. Make the file if it is not there.`;
  return section(
    isSecond ? "Your file" : "Your two files",
    bullets([
      `${code(source)}: the cell is ${functionPhraseOf(cell)}.`,
      ...(isSecond ? [] : [tests]),
    ]),
    `Read what is there first. ${code(contract)} is generated, and exports the types above with ${code("Context")} and ${code("Handler")}, which the function must fit.`,
    ...sharedFileRules(cell),
  );
}

function foreignFilesSection({ files, requires, uses }: ProjectCell, { name }: Language): string {
  return section(
    "Your two files",
    `Write them in ${name}. The types above are in TypeScript's notation only to show the data's shape.`,
    bullets([`${code(files.source)}: the cell.`, `${code(files.test)}: its tests.`]),
    "Read both first, and keep to their form. Leave anything in them that is not this cell's as it is.",
    requires.length > 0 && `The cell is given these resources: ${requires.map(code).join(", ")}.`,
    uses.length > 0 && `It may use ${uses.map(code).join(", ")}, and not change them.`,
  );
}

function requestSection(change: string, task?: Task): string {
  return section(
    "The change to make",
    task
      ? "The cell was written before. The team is to change it as follows, within its contract:"
      : "The cell is written, and passes. Change it as follows, within its contract:",
    quoted(change),
    !task &&
      "Add a test that shows the change. Your work is refused unless a test fails on the old code. Keep each old test, under its name, unless the change makes it wrong: the user is asked about every one that fails or is gone.",
  );
}

function wishSection(change: string): string {
  return section(
    "What the user also asks",
    "Within its contract, the cell is to do this:",
    quoted(change),
  );
}

function failureSection(failure: Failure, { task, isSecond }: Occasion): string {
  if (task?.revertedDiff !== undefined) return revertSection(failure, task.revertedDiff);
  if (failure.check === CROSS_CHECK) return differenceSection(failure);
  return reassignmentSection(failure, task !== undefined || isSecond === true);
}

/** It never has the other's answer, which would only be copied. */
function differenceSection({ summary, input = "" }: Failure): string {
  return section(
    "Another reading differs",
    `The cell is written, and passes. ${summary}`,
    fenced(input, "text"),
    "Read the contract again, and work this case out from it alone. Mend the cell if it is wrong. If it is right, or the contract leaves the case open, change nothing: the user is then asked.",
  );
}

function reassignmentSection(
  { check, summary, detail, input, output }: Failure,
  hasOneFile: boolean,
): string {
  const where = hasOneFile
    ? "Its code is still in the cell."
    : "Its code is still in your two files: mend it or start again.";
  return section(
    check === SCENARIO_CHECK ? "A scenario fails" : "The last attempt was refused",
    `${where} The ${code(check)} check said:`,
    fenced(paragraphs(summary, detail), "text"),
    input !== undefined && `The cell was given:\n\n${fenced(input, "js")}`,
    output !== undefined && `It returned:\n\n${fenced(output, "js")}`,
  );
}

function changeSection(difference: string, task?: Task): string {
  return section(
    "The contract has changed",
    task
      ? "The cell and its tests were written for an earlier contract. The tester may rewrite a test that no longer holds."
      : "The code in your two files was written for an earlier contract. Keep what still holds, and bring it and its tests up to date.",
    fenced(difference, "diff"),
  );
}
