// The person's picks: how one is read, and how they become examples in a proposal's edits.
import type { Facts } from "../../analysis/check.js";
import { textWithExample } from "../../project/examples/save.js";
import { factsOf } from "../../project/facts.js";
import { openProject, type Project } from "../../project/project.js";
import { isPlainObject, jsonEquals } from "../../schema/json-equality.js";
import { counted } from "../../syntax/words.js";
import { readData } from "../../system/data-file.js";
import { Refusal } from "../../system/refusal.js";
import { Draft } from "../draft.js";
import { draftedIn, type Proposal } from "../proposal.js";
import { reviewOf, type Review } from "../review.js";
import type { Proposals } from "../store.js";
import { faultOfQuestion, faultOfResult, outcomesOf, stepsOf } from "./check.js";
import { isSameCase, type CellResult, type Decision } from "./decision.js";
import { describeResult, letterOf } from "./words.js";

/** What the person says to one decision: a reading's letter, or a result of their own. */
export interface Choice {
  /** From 1. */
  readonly number: number;
  readonly answer: string;
}

/** Stores all of these picks, or none. A decision may be picked again while its proposal is open. */
export function pick(
  root: string,
  proposals: Proposals,
  id: number,
  choices: readonly Choice[],
): Promise<Proposal> {
  return proposals.holding(id, (proposal) => {
    const project = openProject(root);
    const draft = new Draft(project, draftedIn(proposal), proposal);
    const drafted = draft.after();
    const decisions = [...proposal.decisions];
    for (const { number, answer } of choices) {
      const decision = decisions[number - 1];
      if (!decision) {
        const message = `Proposal ${id} has ${counted(decisions.length, "decision")}, and no number ${number}.`;
        throw new Refusal("usage", message);
      }
      const flaw = faultOfQuestion(drafted, decision);
      if (flaw !== undefined) {
        throw new Refusal("outdated", `Have the conductor mend decision ${number} first. ${flaw}`, [
          { command: `mycelium design --proposal ${id}`, why: "has the conductor go on" },
        ]);
      }
      const picked = resultIn(answer.trim(), decision, outcomesOf(drafted, decision.cell));
      const fault = faultOfResult(drafted, decision, picked);
      if (fault !== undefined) {
        const message = `${decision.cell} cannot give ${describeResult(picked)} in decision ${number}. ${fault}`;
        throw new Refusal("usage", message);
      }
      decisions[number - 1] = { ...decision, picked };
    }
    const decided = { ...proposal, ...withPicks(draft, decisions, factsOf(project)) };
    proposals.save(decided);
    return Promise.resolve(decided);
  });
}

/** `b`, `{ tax: 7 }`, `declined { reason: late }` or, where just one key is in question, `7`. */
function resultIn(answer: string, { readings }: Decision, outcomes: readonly string[]): CellResult {
  const reading = readings.find((_, at) => letterOf(at) === answer.toLowerCase());
  if (reading) return { transition: reading.transition, output: reading.output };

  const [first] = readings;
  const [, word = "", rest = ""] = /^([^\s{]*)\s*(\{.*)?$/s.exec(answer) ?? [];
  if (outcomes.includes(word) && rest === "") return { transition: word };
  const isAgreed = readings.every(({ transition }) => transition === first?.transition);
  const transition = rest !== "" && word !== "" ? word : isAgreed ? first?.transition : undefined;
  const { data, fault } = readData({ file: "pick.yaml", text: rest || answer }, "yaml");
  if (isPlainObject(data)) return { transition, output: data };

  const [key, another] = Object.entries(first?.output ?? {}).filter(([name, value]) =>
    readings.some(({ output }) => !jsonEquals(output?.[name], value)),
  );
  const isValue = data !== undefined && !/^[a-z]?$/i.test(answer);
  if (isValue && isAgreed && key && !another) return { transition, output: { [key[0]]: data } };
  const letters = readings.map((_, at) => letterOf(at)).join(" or ");
  const message = `Pick ${letters}, or give a result such as ${describeResult(first ?? {})}.`;
  throw new Refusal("usage", fault && answer !== "" ? `${message} ${fault.message}` : message);
}

/**
 * The draft's questions with the picks that were made so far. The conductor cannot undo a pick by
 * leaving its question out. `lost` are those that the cell's new contract rules out.
 */
export function carryPicks(
  draft: Draft,
  earlier: readonly Decision[],
): { decisions: Decision[]; lost: Decision[] } {
  const project = draft.after();
  const picks = earlier.filter(({ picked }) => picked);
  const isAsked = (one: Decision): boolean => draft.questions.some((it) => isSameCase(it, one));
  // A cell that cannot be read in this round may be whole again in the next.
  const isBroken = project.catalog.workflows().some(({ complete }) => !complete);
  const holds = (one: Decision): boolean =>
    stepsOf(project, one.cell).length === 0
      ? isBroken
      : faultOfResult(project, one, one.picked ?? {}) === undefined;
  const kept = picks.filter(holds);
  const asked = draft.questions.map((question) => {
    return { ...question, picked: kept.find((one) => isSameCase(one, question))?.picked };
  });
  return {
    decisions: [...asked, ...kept.filter((one) => !isAsked(one))],
    lost: picks.filter((one) => !kept.includes(one)),
  };
}

/** What a proposal keeps of a draft, with an example for each pick. `review` is of the draft alone. */
export function withPicks(
  draft: Draft,
  decisions: Decision[],
  facts: Facts,
  review: Review = reviewOf(draft, facts),
): Pick<Proposal, "edits" | "drafted" | "decisions" | "effects"> {
  const edits = draft.edits();
  const isWanted = review.effects.errors.length === 0 && decisions.some(({ picked }) => picked);
  if (!isWanted) return { edits, drafted: undefined, decisions, effects: review.effects };
  const decided = draft.withoutQuestions();
  for (const decision of decisions) addExample(decided, decided.after(), decision);
  const { effects } = reviewOf(decided, facts);
  return { edits: decided.edits(), drafted: edits, decisions, effects };
}

function addExample(draft: Draft, project: Project, decision: Decision): void {
  const { cell: id, input, fixture, picked } = decision;
  if (!picked) return;
  const cell = stepsOf(project, id)[0]?.cell;
  const text = cell && textWithExample(project, cell, { input, fixture, ...picked });
  if (!cell || text === undefined) throw new Error(`No example can be added to ${id}.`);
  draft.write(cell.span.source.file, text);
}
