import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findRepository } from "../git/repository.js";
import { journalOf, type Journal } from "../journal/journal.js";
import { claim, type Place } from "../journal/turns.js";
import { tryParseJson } from "../syntax/json/try-parse.js";
import { proposalsFolderBeside } from "../system/file-names.js";
import { refuseNewerVersion } from "../system/format-version.js";
import { Refusal, type NextStep } from "../system/refusal.js";
import { createText, readText, replaceText } from "../system/text-file.js";
import { PROPOSAL_VERSION, proposalSchema, type Proposal } from "./proposal.js";

const LIST: NextStep[] = [{ command: "mycelium proposals", why: "lists the proposals" }];

export async function proposalsOf(root: string): Promise<Proposals> {
  return new Proposals(journalOf(root, await findRepository(root)));
}

/** A project's proposals: a file for each, beside its journal. */
export class Proposals {
  private readonly folder: string;

  constructor(readonly journal: Journal) {
    this.folder = proposalsFolderBeside(journal.file);
  }

  /** Oldest first. */
  ids(): number[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    const numbers = names.flatMap((name) => /^(\d+)\.json$/.exec(name)?.[1] ?? []);
    return numbers.map(Number).sort((a, b) => a - b);
  }

  fileOf(id: number): string {
    return join(this.folder, `${id}.json`);
  }

  read(id: number): Proposal {
    const file = this.fileOf(id);
    const text = readText(file);
    if (text === undefined) throw new Refusal("unknown-name", `There is no proposal ${id}.`, LIST);
    const written = tryParseJson(text);
    refuseNewerVersion(file, written, PROPOSAL_VERSION);
    const proposal = proposalSchema.safeParse(written).data;
    if (proposal) return { ...proposal, id };
    throw new Refusal("unreadable", `${file} is damaged: remove it, and design again.`, LIST);
  }

  /** One that cannot be read must not hide the others. */
  all(onFault: (message: string) => void = () => undefined): Proposal[] {
    return this.ids().flatMap((id) => {
      try {
        return this.read(id);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        onFault(error.message);
        return [];
      }
    });
  }

  /** The id of the one open proposal, for a command that was given none. */
  onlyOpen(): number {
    const open = this.all().flatMap(({ id, state }) => (state === "open" ? id : []));
    const [first, second] = open;
    if (first === undefined) throw new Refusal("not-waiting", "No proposal is open.", LIST);
    if (second === undefined) return first;
    throw new Refusal("usage", `Proposals ${open.join(", ")} are open: name one.`, LIST);
  }

  /** Stores it under the next free number. */
  add(fresh: Omit<Proposal, "id">): Proposal {
    for (let id = (this.ids().at(-1) ?? 0) + 1; ; id++) {
      const proposal = { id, ...fresh };
      if (createText(this.fileOf(id), textOf(proposal))) return proposal;
    }
  }

  save(proposal: Proposal): void {
    replaceText(this.fileOf(proposal.id), textOf(proposal));
  }

  /** Gives `work` an open proposal, which nobody else can change meanwhile. */
  async holding<T>(id: number, work: (open: Proposal, place: Place) => Promise<T>): Promise<T> {
    const place = claim(this.journal, queueOf(id));
    if (!place) {
      throw new Refusal("at-work", `The conductor is at work on proposal ${id}: let it end.`, [
        { command: `mycelium proposals ${id}`, why: "shows how far it is" },
      ]);
    }
    try {
      const proposal = this.read(id);
      if (proposal.state === "open") return await work(proposal, place);
      throw new Refusal("not-waiting", `Proposal ${id} was ${proposal.state} already.`, LIST);
    } finally {
      place.leave();
    }
  }

  isHeld(id: number): boolean {
    return this.journal.read().queue(queueOf(id)).length > 0;
  }

  /** Ends the reply that is under way, in whichever process that is. */
  cancel(id: number): void {
    for (const ticket of this.journal.read().queue(queueOf(id))) {
      this.journal.append({ type: "stop", ticket });
    }
  }
}

function queueOf(id: number): string {
  return `proposal ${id}`;
}

function textOf(proposal: Proposal): string {
  return `${JSON.stringify({ version: PROPOSAL_VERSION, ...proposal })}\n`;
}
