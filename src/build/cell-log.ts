import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Journal } from "../journal/journal.js";
import type { BuildContext } from "../project/build-context.js";
import { withoutKeys } from "../system/keys.js";
import { slugOf } from "../system/slug.js";

export function logFileOf(journal: Journal, cell: string): string {
  return join(dirname(journal.file), "logs", `${slugOf(cell)}.log`);
}

/** What is said of a cell is shown and logged, as plain text and without any key. */
export function loggerOf(
  { journal, env, report }: BuildContext,
  cell: string,
  speaker: "agent" | "launcher",
): (text: string) => void {
  const log = logFileOf(journal, cell);
  mkdirSync(dirname(log), { recursive: true });
  return (text) => {
    const plain = withoutKeys(stripVTControlCharacters(text), env);
    for (const line of plain.split(/\r\n|[\r\n]/).filter((line) => line.trim() !== "")) {
      appendFileSync(log, speaker === "agent" ? `│ ${line}\n` : `${line}\n`);
      report(speaker === "agent" ? `${cell} │ ${line}` : `${cell}: ${line}`);
    }
  };
}
