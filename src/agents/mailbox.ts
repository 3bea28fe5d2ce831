// A worker's program speaks to its launcher through files in a temporary folder. A sandbox lets it
// write there, though not in the journal, and it can speak for no cell but its own.
import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { messageOf } from "../syntax/words.js";
import { whenFound } from "../system/folder-watch.js";
import { Refusal } from "../system/refusal.js";
import { readText, replaceText } from "../system/text-file.js";
import { letterSchema, receiptSchema, type Letter, type Receipt } from "./worker-tools.js";

const [LETTER, RECEIPT] = [".letter", ".receipt"];

const replySchema = z.union([receiptSchema, z.object({ fault: z.string() })]);

/** The worker's end. It takes the receipt away, by which the launcher knows that it arrived. */
export async function post(folder: string, letter: Letter, signal: AbortSignal): Promise<Receipt> {
  const refuseIfGone = (): void => {
    if (existsSync(folder)) return;
    throw new Refusal("not-running", "This worker's turn is over, so nobody would hear it.");
  };
  refuseIfGone();
  const stem = join(folder, randomUUID());
  replaceText(stem + LETTER, JSON.stringify(letter));
  const find = (): string | undefined => {
    refuseIfGone();
    return readText(stem + RECEIPT);
  };
  const receipt = replySchema.parse(JSON.parse(await whenFound(folder, find, signal)));
  rmSync(stem + RECEIPT);
  if ("fault" in receipt)
    throw new Refusal("not-running", `Nobody can answer now, so stop. ${receipt.fault}`);
  return receipt;
}

/** The launcher's end, for one worker's turn. */
export class Mailbox {
  readonly folder = mkdtempSync(join(tmpdir(), "mycelium-worker-"));
  private readonly closing = new AbortController();
  private readonly given = new Map<string, Receipt>();

  constructor(private readonly receive: (letter: Letter) => Promise<Receipt>) {
    whenFound(this.folder, () => this.collect(), this.closing.signal).catch(() => undefined);
  }

  /** Gives the receipts that the worker took. */
  close(): Receipt[] {
    this.closing.abort();
    const taken = [...this.given].filter(([file]) => !existsSync(file));
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    return taken.map(([, receipt]) => receipt);
  }

  private collect(): undefined {
    const letters = readdirSync(this.folder).filter((name) => name.endsWith(LETTER));
    for (const name of letters) {
      // This fails for a file that `post` did not write, and once the turn is over.
      this.serve(join(this.folder, name.slice(0, -LETTER.length))).catch(() => undefined);
    }
  }

  private async serve(stem: string): Promise<void> {
    const text = readText(stem + LETTER) ?? "";
    rmSync(stem + LETTER);
    const reply = await this.receive(letterSchema.parse(JSON.parse(text))).catch(
      (error: unknown) => ({ fault: whyUnanswered(error) }),
    );
    this.closing.signal.throwIfAborted();
    replaceText(stem + RECEIPT, JSON.stringify(reply));
    if ("id" in reply) this.given.set(stem + RECEIPT, reply);
  }
}

function whyUnanswered(error: unknown): string {
  const isCutShort = error instanceof Error && error.name === "AbortError";
  return isCutShort ? "Your edits are kept, and your question stays open." : messageOf(error);
}
