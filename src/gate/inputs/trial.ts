import type { ProjectCell } from "../../project/cells.js";
import type { Contract } from "../../project/contract/contract.js";
import { examplesOf, type PlainExample } from "../../project/contract/samples.js";
import { brokenGiven } from "../../runtime/judge.js";
import { declaredPart } from "../../schema/declared.js";
import { ANY } from "../../schema/schema.js";
import type { JsonObject } from "../../schema/value.js";
import { isValid } from "../../schema/valid.js";
import type { Answer, Case } from "../probe/protocol.js";

/** One call of a cell, under one of its contracts. */
export interface Trial extends Case {
  readonly contract: Contract;
  readonly example?: PlainExample;
}

export interface Tried {
  readonly trial: Trial;
  readonly answer: Answer;
}

const SAMPLE_ERROR = { kind: "threw", cell: "an-earlier-step", message: "Something went wrong." };

export function trialOf(
  cell: ProjectCell,
  contract: Contract,
  { input, fixture }: Pick<Case, "input" | "fixture">,
): Trial {
  const error = cell.handlesErrors ? SAMPLE_ERROR : undefined;
  return {
    contract,
    input: shownOf(contract.step, input),
    fixture,
    params: contract.step.params,
    error,
  };
}

export function exampleTrialsOf(cell: ProjectCell): Trial[] {
  return cell.contracts.flatMap((contract) =>
    examplesOf(contract).map((example) => ({ ...trialOf(cell, contract, example), example })),
  );
}

/** What a run would show the cell of this input. It is the same object where that is all of it. */
export function shownOf({ cell }: Contract["step"], input: JsonObject): JsonObject {
  const { entries } = cell.input;
  if (entries.length === 0) return Object.keys(input).length === 0 ? input : {};
  return declaredPart({ kind: "map", entries, closed: false }, input) as JsonObject;
}

/**
 * A run could show it to the cell: it fits the schema and `given`, and has nothing undeclared. A text that
 * was cut within a character is no text. `known` spares the work of a caller that has its JSON, and has trimmed it.
 */
export function isValidInput(
  { step }: Contract,
  input: JsonObject,
  known?: { text: string; isShown: boolean },
): boolean {
  return (
    isValid(step.cell.input, input) &&
    isValid(step.cell.input.asWritten ?? ANY, input) &&
    (known?.isShown || shownOf(step, input) === input) &&
    brokenGiven(step, input) === undefined &&
    !/\\ud[89a-f]/.test(known?.text ?? JSON.stringify(input))
  );
}

export function triedIn(answers: ReadonlyMap<Trial, Answer>): Tried[] {
  return [...answers].map(([trial, answer]) => ({ trial, answer }));
}
