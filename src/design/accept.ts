// The person's yes or no. Nothing else in the conductor writes to the project.
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { factsOf } from "../project/facts.js";
import { openProject } from "../project/project.js";
import { counted } from "../syntax/words.js";
import { Refusal, type NextStep } from "../system/refusal.js";
import { rewriteText } from "../system/rewrite-text.js";
import { readText, replaceText } from "../system/text-file.js";
import { Draft, faultOfNewFile, manifestsOf } from "./draft.js";
import { outdatedIn } from "./patch.js";
import { cellsToBuild, openDecisionsOf, type Edit, type Proposal } from "./proposal.js";
import { reviewOf } from "./review.js";
import { listingOf } from "./specification.js";
import type { Proposals } from "./store.js";

/** `files` has the settings too, where they are to list a further specification. */
export function accept(
  root: string,
  proposals: Proposals,
  id: number,
): Promise<Proposal & { files: string[] }> {
  return proposals.holding(id, (proposal) => {
    const { edits, issue } = proposal;
    // Nothing waits here, so the files that are judged are those that are replaced.
    const project = openProject(root);
    const facts = factsOf(project);
    const again = [{ command: `mycelium design --proposal ${id}`, why: "has the conductor go on" }];
    const open = openDecisionsOf(proposal);
    if (open.length > 0 && proposal.effects.errors.length === 0) {
      const message = `Nothing was written, since proposal ${id} has ${counted(open.length, "open decision")}: pick a result for ${open.join(", ")}.`;
      throw new Refusal("undecided", message, waysToDecide(proposal));
    }
    if (edits.length === 0) {
      throw new Refusal("not-waiting", `Proposal ${id} changes no file yet.`, again);
    }
    const outdated = outdatedIn(root, proposal);
    if (outdated.length > 0) {
      const message = `Nothing was written, since ${outdated.join(", ")} changed after proposal ${id} was made: have the conductor bring it up to date.`;
      throw new Refusal("outdated", message, again);
    }
    const due = edits.filter(({ file, after }) => readText(join(root, file)) !== after);
    const manifests = manifestsOf(project);
    for (const { file } of due) {
      const fault = manifests.has(file) ? undefined : faultOfNewFile(project, file);
      if (fault !== undefined) throw new Refusal("file-in-the-way", fault, again);
    }
    const { effects } = reviewOf(new Draft(project, edits, { specs: proposal.specs }), facts);
    // The picks are not in the edits of a draft that had errors, even where those are gone by now.
    const errors = proposal.decisions.length > 0 ? proposal.effects.errors : [];
    if (effects.errors.length + errors.length > 0) {
      const message = `Nothing was written, since proposal ${id} would leave errors: have the conductor mend them.`;
      throw new Refusal(
        "outdated",
        [message, ...new Set([...effects.errors, ...errors])].join("\n"),
        again,
      );
    }

    const specs = proposal.specs.map(({ file }) => file);
    const listing = listingOf(project, specs);
    writeAll(root, [...due, ...listing]);
    const reach = { workflows: effects.workflows, cells: cellsToBuild(effects) };
    proposals.journal.append({ type: "accepted", proposal: id, issue: issue?.number, ...reach });
    const accepted: Proposal = { ...proposal, state: "accepted", effects };
    proposals.save(accepted);
    return Promise.resolve({ ...accepted, files: [...edits, ...listing].map(({ file }) => file) });
  });
}

export function waysToDecide(proposal: Proposal): NextStep[] {
  const command = `mycelium decide ${proposal.id}`;
  const picks = openDecisionsOf(proposal).map((number) => `${number}=LETTER`);
  return [
    { command, why: "asks you each open decision" },
    { command: `${command} --pick ${picks.join(" ")}`, why: "gives the person's picks at once" },
  ];
}

export function decline(proposals: Proposals, id: number): Promise<Proposal> {
  return proposals.holding(id, (proposal) => {
    const declined: Proposal = { ...proposal, state: "declined" };
    proposals.save(declined);
    return Promise.resolve(declined);
  });
}

/** All of them or none. */
function writeAll(root: string, edits: readonly Edit[]): void {
  const undoings: (() => void)[] = [];
  const removed: string[] = [];
  try {
    for (const { file, before, after } of edits) {
      const path = join(root, file);
      if (after === undefined) {
        const aside = `${path}.${process.pid}.tmp`;
        renameSync(path, aside);
        undoings.push(() => renameSync(aside, path));
        removed.push(aside);
      } else if (before === undefined) {
        replaceText(path, after);
        undoings.push(() => rmSync(path));
      } else {
        rewriteText(path, () => after);
        undoings.push(() => rewriteText(path, () => before));
      }
    }
  } catch (error) {
    for (const undo of undoings.reverse()) undo();
    throw error;
  }
  for (const aside of removed) rmSync(aside);
}
