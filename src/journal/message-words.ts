import type { Message } from "./message-events.js";

const GIST_LENGTH = 100;

/** The start of a message, on one line. */
export function gistOf({ text }: Pick<Message, "text">): string {
  const letters = Array.from(text.trim().replace(/\s+/g, " "));
  return letters.length > GIST_LENGTH
    ? `${letters.slice(0, GIST_LENGTH - 1).join("")}…`
    : letters.join("");
}

/** Questions, for which a worker stands still; then proposals; then notes. */
export function pressingFirst<T extends Pick<Message, "kind">>(open: readonly T[]): T[] {
  return ["question", "proposal", "note"].flatMap((wanted) =>
    open.filter(({ kind }) => kind === wanted),
  );
}

/** A message's answer, as whoever sent the message is told it. */
export function answerInWords({ fields = [], answer }: Message): string {
  const { result, text, values = [] } = answer ?? {};
  const filled = values.map((value, index) =>
    fields.length === 1 ? value : `${fields[index]?.label ?? ""}: ${value}`,
  );
  const isLeftOpen = result === "declined" || result === "withdrawn";
  const lead = isLeftOpen && "No answer will come. Decide it yourself, within the contract.";
  return [lead, ...filled, text].filter(Boolean).join("\n");
}
