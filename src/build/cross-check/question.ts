// The one question that a cross-check may end in, and what its answer does.
import * as z from "zod";
import type { Disagreement } from "../../gate/behaviour/compare.js";
import { CROSS_CHECK } from "../../journal/cross-check.js";
import { exampleSchema } from "../../journal/cycle.js";
import type { Failure } from "../../journal/events.js";
import type { Journal } from "../../journal/journal.js";
import { ask, type Answer, type Message } from "../../journal/messages.js";
import type { ProjectCell } from "../../project/cells.js";
import { TRANSITION } from "../../project/contract/samples.js";
import { saveExample } from "../../project/examples/save.js";
import type { NewExample } from "../../project/examples/spell.js";
import { openProject, type Project } from "../../project/project.js";
import { cellNamed } from "../../project/selection.js";
import { isJsonObject } from "../../schema/example.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { tryParseJson } from "../../syntax/json/try-parse.js";
import { readData } from "../../system/data-file.js";
import { Refusal, type NextStep } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import type { Job } from "../job.js";

const SIDES = ["first", "second"] as const;

const readingSchema = exampleSchema.extend({
  calls: z.array(z.object({ method: z.string(), args: z.array(z.unknown()) })).optional(),
});
const payloadSchema = z.object({
  /** The input and its circumstances, in words. */
  shown: z.string(),
  /** Each is absent where no example can say what that worker's code does. */
  first: readingSchema.optional(),
  second: readingSchema.optional(),
  /** Absent where a resource had to fail. */
  given: exampleSchema.optional(),
});
type Payload = z.output<typeof payloadSchema>;

export function askWhichIsRight(
  { context, cell, collecting }: Job,
  difference: Disagreement,
): Message {
  const { shown, input, fixture, failing, readings } = difference;
  const given = failing === undefined ? { input, fixture } : undefined;
  return ask(context.journal, {
    from: CROSS_CHECK,
    cell: cell.id,
    contract: cell.digest,
    workflow: collecting.workflowId,
    text: textOf(difference),
    fields: [{ label: "Which is right", choices: [...SIDES] }],
    payload: { shown, given, first: readings[0].example, second: readings[1].example },
  });
}

function textOf({ shown, failing, readings: [first, second] }: Disagreement): string {
  const otherwise = failing === undefined ? "give the right output as JSON" : "say what is right";
  return [
    `Two workers read the contract differently. Given ${shown}`,
    `the first ${first.words}`,
    `the second ${second.words}`,
    `Answer "first" or "second", or ${otherwise}.`,
  ].join("\n");
}

/** Such a choice is in no example where the first throws, and must not be asked for again. */
export function hasChosenFirst({ context, cell }: Job, difference: Disagreement): boolean {
  const text = textOf(difference);
  return context.journal
    .read()
    .mail.about(cell.id)
    .some(
      (one) =>
        one.contract === cell.digest &&
        one.text === text &&
        one.answer &&
        sideOf(one.answer) === "first",
    );
}

export function disputeMessage({ id, text }: Message): string {
  return `Its cross-check waits for your answer, and its code is kept.\n${text}\nAnswer with: mycelium answer ${id} TEXT`;
}

/** Saves the answer as an example where one can say it. Where this throws, the question stays open. */
export function settleDispute(
  question: Message,
  answer: Answer,
  project: Project,
  journal: Journal,
): { done: string; next: NextStep[] } {
  const cell = cellNamed(project, question.cell ?? "");
  const payload = payloadSchema.parse(question.payload);
  const isWaived = answer.result === "declined";
  const side = sideOf(answer);
  const example = isWaived
    ? undefined
    : side
      ? payload[side]
      : exampleGiven(answer.text ?? "", payload);
  const file = example && saveExample(project, cell.contracts[0].step.cell, example).file;

  if (journal.read().jobOf(cell.id)?.contract === cell.digest) {
    journal.append({
      type: "cross-check",
      cell: cell.id,
      changes: { isWaived, hasDiffered: false },
      failure: isWaived || side === "first" ? undefined : failureFor(payload, example),
      contract: cellNamed(openProject(project.root), cell.id).digest,
    });
  }
  return {
    done: outcomeOf(cell, isWaived, file),
    next: [nextStepFor(cell, journal, file !== undefined)],
  };
}

function sideOf({ values, text }: Answer): (typeof SIDES)[number] | undefined {
  const said = (values?.[0] ?? text)?.toLowerCase().replace(/^the |\.$/g, "");
  return SIDES.find((side) => side === said);
}

/** A map is the output, and any other value that of the one key in dispute. Undefined for words. */
function exampleGiven(text: string, { given, first, second }: Payload): NewExample | undefined {
  if (!given || !(/^[{[]/.test(text) || tryParseJson(text) !== undefined)) return undefined;
  // As YAML, which also takes keys without quotes, as the input is shown.
  const { data: value = null, fault } = readData({ file: "the answer", text }, "yaml");
  if (fault) throw new Refusal("usage", `The answer is no JSON: ${fault.message}`);

  const outputs = [first?.output ?? {}, second?.output ?? {}] as const;
  const keys = [...new Set(outputs.flatMap(Object.keys))];
  const [key, ...more] = keys.filter((name) => !jsonEquals(outputs[0][name], outputs[1][name]));
  const whole = isJsonObject(value) ? value : undefined;
  if (!whole && (key === undefined || more.length > 0))
    throw new Refusal("usage", "Give the right output as a JSON object, with its keys.");
  const { [TRANSITION]: named, ...output } = whole ?? { [key ?? ""]: value };
  const outcomes = [...new Set([first, second].flatMap((reading) => reading?.transition ?? []))];
  if (typeof named !== "string" && outcomes.length > 1) {
    const advice = `Say which outcome is right too, as in { "${TRANSITION}": ${JSON.stringify(outcomes[0])}, … }.`;
    throw new Refusal("usage", advice);
  }
  return { ...given, output, transition: typeof named === "string" ? named : outcomes[0] };
}

function failureFor({ shown }: Payload, example: NewExample | undefined): Failure {
  const where = example ? "in a new example" : "among the answers on this page";
  const summary = `The user has said what the cell must do with this input. It is ${where}.`;
  return { check: "examples", summary, input: shown };
}

function outcomeOf({ id }: ProjectCell, isWaived: boolean, file: string | undefined): string {
  if (isWaived) return `${id} keeps the first worker's code, and its contract stays as it is.`;
  if (file !== undefined) return `Added an example to ${file}.`;
  return `No example can say that, so the workers on ${id} are told it in words. Put it in the cell's doc too.`;
}

function nextStepFor({ id }: ProjectCell, journal: Journal, isSaved: boolean): NextStep {
  const isInPlace = journal.read().jobOf(id)?.start.baseline !== undefined;
  const flag = isInPlace ? " --in-place" : isSaved ? " --commit" : "";
  return {
    command: `mycelium work ${idWord(id)}${flag}`,
    why: "goes on from the first worker's code",
  };
}
