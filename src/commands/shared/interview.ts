// Open points at a terminal: one question after another, and one key for each answer.
import {
  AGREED,
  correctionOf,
  givenRowsOf,
  resultRowsOf,
  type Asking,
  type Correction,
  type Question,
  type ResultRow,
  type Row,
} from "../../build/open-points/question.js";
import { messageOf } from "../../syntax/words.js";
import type { Keyboard } from "../command.js";
import { table } from "./table.js";

interface Saving {
  /** Saves an answer, or throws why it cannot. Without `right`, the answer is Yes. */
  readonly save: (asking: Asking, right?: Correction) => Promise<void>;
  /** What the user is told will follow from a No. */
  readonly promise: string;
}

const PROMPT = "Is that right? [y]es, [n]o, [s]kip, [q]uit: ";
const ROW_KEYS = Array.from("123456789abcdefghijklmnopqrstuvwxyz");

export function describeQuestion(point: Question): string[] {
  const titled = (title: string, rows: readonly Row[]): string[][] =>
    rows
      .flatMap(({ label, text }) =>
        text.split("\n").map((line, at) => [at === 0 ? label : "", line]),
      )
      .map((row, at) => [`  ${at === 0 ? title : ""}`, ...row]);
  const results = resultRowsOf(point);
  return table([
    ...titled("Given", givenRowsOf(point)),
    ...titled("Gives", results.length > 0 ? results : [{ label: "output", text: "nothing" }]),
  ]);
}

/** Each answer is saved as it is given. False where the user broke off, with Ctrl+C or Esc. */
export async function interview(
  keyboard: Keyboard,
  all: readonly Asking[],
  saving: Saving,
): Promise<boolean> {
  const corrected = new Set<string>();
  for (const [index, asking] of all.entries()) {
    const { cell, doc, point } = asking;
    // Its code is about to change, and the gate will ask anew.
    if (corrected.has(cell)) continue;
    const heading = `${index + 1} of ${all.length}: ${cell}${point.agreed ? ` (${AGREED})` : ""}`;
    keyboard.say([heading, ...(doc ? [doc.trim()] : []), ...describeQuestion(point)].join("\n"));
    for (let isOpen = true; isOpen;) {
      const key = await keyboard.press(PROMPT, ["y", "n", "s", "q"]);
      if (key === undefined || key === "q") return key === "q";
      if (key === "n" && (await correct(keyboard, asking, saving))) corrected.add(cell);
      if (key === "y")
        await saving.save(asking).catch((error: unknown) => keyboard.say(messageOf(error)));
      isOpen = key === "n" && !corrected.has(cell);
    }
    keyboard.say("");
  }
  return true;
}

/** False where the user backs out. An edit stays while they mend another, as a rule may tie two keys. */
async function correct(
  keyboard: Keyboard,
  asking: Asking,
  { save, promise }: Saving,
): Promise<boolean> {
  const rows = resultRowsOf(asking.point);
  const edits = new Map<ResultRow, string>();
  for (;;) {
    const row = await pickRow(keyboard, rows);
    const text =
      row && (await keyboard.edit(`The right ${row.label}: `, edits.get(row) ?? row.draft));
    if (!row || text === undefined) return false;
    edits.set(row, text);
    try {
      await save(asking, correctionOf(edits));
      keyboard.say(`Saved.${promise}`);
      return true;
    } catch (error) {
      keyboard.say(`${messageOf(error)} (Ctrl+C goes back.)`);
    }
  }
}

async function pickRow(
  keyboard: Keyboard,
  rows: readonly ResultRow[],
): Promise<ResultRow | undefined> {
  if (rows.length === 0)
    keyboard.say("It gives nothing that an example could correct: change its doc.");
  if (rows.length < 2) return rows[0];
  const keys = ROW_KEYS.slice(0, rows.length);
  const choices = keys.map((key, at) => `[${key}] ${rows[at]?.label}`).join(", ");
  const key = await keyboard.press(`Which is wrong? ${choices}: `, keys);
  return key === undefined ? undefined : rows[keys.indexOf(key)];
}
