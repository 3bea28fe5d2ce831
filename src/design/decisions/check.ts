// Whether each result of a decision could stand as an example of its cell.
import { ruleFaultsOf } from "../../analysis/rules/cell-rules.js";
import { badExamplesOf } from "../../analysis/rules/examples.js";
import { messageOf } from "../../analysis/wording.js";
import { helpersUsedBy, loneStepOf } from "../../manifest/helpers.js";
import { routingOf } from "../../manifest/outcomes.js";
import type { CellStep } from "../../manifest/workflow.js";
import { citationOf, quoteOf } from "../../project/contract/quotes.js";
import { textWithExample } from "../../project/examples/save.js";
import { valueOfJson } from "../../project/examples/spell.js";
import type { Project } from "../../project/project.js";
import { usedCellsOf } from "../../project/specifications.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { toJson } from "../../schema/value.js";
import { wordedFor } from "../../syntax/spelling.js";
import { missingHeading } from "../citations.js";
import { readableIn } from "../specification.js";
import { isSameCase, type CellResult, type Decision, type Question } from "./decision.js";
import { letterOf } from "./words.js";

/** A result is JSON, however its cell is spelled. */
const AS_JSON = { source: { file: "decisions.json", text: "" }, start: 0, end: 0 };

export function faultsOfQuestions(project: Project, questions: readonly Decision[]): string[] {
  return questions.flatMap((question, at) => {
    const twin = questions.findIndex((other) => isSameCase(other, question));
    const fault =
      twin < at
        ? `Decision ${twin + 1} has the same input. Give each its own.`
        : faultOfQuestion(project, question);
    return fault === undefined ? [] : `Decision ${at + 1}: ${fault}`;
  });
}

export function faultOfQuestion(project: Project, question: Decision): string | undefined {
  const { cell: id, section, input, fixture, readings, picked } = question;
  const [step] = stepsOf(project, id);
  if (!step) return `No workflow uses a cell ${id} that has code.`;
  // Once it is settled, the text and the contract may rule the other readings out.
  if (section !== undefined && !picked) {
    const { file } = citationOf(section);
    if (!readableIn(project).includes(file)) return `There is no specification ${file}.`;
    const isMissing = quoteOf(project.root, section).text === undefined;
    if (isMissing) return `It cites ${missingHeading(project, section)}`;
  }
  const cases = [
    ...usedCellsOf(project).flatMap(({ examples }) => examples),
    ...project.catalog.workflows().flatMap(({ scenarios = [] }) => scenarios),
  ];
  if (fixture !== undefined && !cases.some((it) => it.fixture === fixture)) {
    return `No example has the fixture ${fixture}, and no scenario.`;
  }
  const isSettled = step.cell.examples.some(
    (example) => example.fixture === fixture && jsonEquals(toJson(example.input), input),
  );
  if (isSettled)
    return `An example of ${id} has this input already, and so takes the person's pick away.`;
  for (const [at, reading] of picked ? [] : readings.entries()) {
    const fault = faultOfResult(project, question, reading);
    if (fault !== undefined) return `Reading ${letterOf(at)} does not fit ${id}. ${fault}`;
    const alike = readings.slice(0, at).findIndex((other) => !exclude(other, reading));
    if (alike >= 0) {
      return `One result could meet both ${letterOf(alike)} and ${letterOf(at)}. Find an input on which they differ.`;
    }
  }
  const isWritable = textWithExample(project, step.cell, { input }) !== undefined;
  return isWritable ? undefined : `No example can be added to ${id}: write its examples as a list.`;
}

/** Why the cell's contract rules this result out, if it does. */
export function faultOfResult(
  project: Project,
  { cell: id, input }: Question,
  { output, transition }: CellResult,
): string | undefined {
  if (transition === undefined && Object.keys(output ?? {}).length === 0) {
    return "It names no key of the output, and no outcome.";
  }
  const labels = outcomesOf(project, id);
  if (transition !== undefined && !labels.includes(transition)) {
    return `There is no outcome "${transition}". The cell has ${labels.join(", ") || "just one"}.`;
  }
  const values = { input: valueOfJson(input), output: output && valueOfJson(output) };
  const [fault] = stepsOf(project, id).flatMap((step) => {
    const cell = { ...step.cell, examples: [{ span: AS_JSON, ...values, transition }] };
    const faults = [...badExamplesOf(cell, undefined, labels), ...ruleFaultsOf(cell, step)];
    return faults.filter(({ span }) => span === AS_JSON);
  });
  return fault && wordedFor(fault.span, messageOf(fault)).replace(/^This example's/, "Its");
}

export function outcomesOf(project: Project, id: string): string[] {
  const outcomes = stepsOf(project, id).flatMap((step) => routingOf(step).outcomes);
  return [...new Set(outcomes.flatMap(({ label }) => label ?? []))];
}

/** The uses of a cell that has code. A helper's is a step of its own. */
export function stepsOf({ catalog }: Project, id: string): CellStep[] {
  const steps = catalog
    .workflows()
    .flatMap(({ steps }) => [...steps.values()].filter((step) => step.kind === "cell"));
  const helpers = helpersUsedBy(steps.map(({ cell }) => cell)).map(loneStepOf);
  return [...steps, ...helpers].filter(({ cell }) => cell.id === id && !cell.prompt);
}

/** An example says nothing of the keys that it leaves out. */
function exclude(one: CellResult, other: CellResult): boolean {
  const differ = (a: unknown, b: unknown): boolean =>
    a !== undefined && b !== undefined && !jsonEquals(a, b);
  return (
    differ(one.transition, other.transition) ||
    Object.entries(one.output ?? {}).some(([key, value]) => differ(value, other.output?.[key]))
  );
}
