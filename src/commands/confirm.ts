import { join } from "node:path";
import * as z from "zod";
import { isOld, marksFor, savedVersionOf } from "../gate/old-code.js";
import { describeVerdict } from "../gate/verdict.js";
import { verificationOf } from "../gate/verification.js";
import { isWorkersSession, verifySaved } from "../gate/verify.js";
import { failureSchema } from "../journal/events.js";
import { distinctCells } from "../project/selection.js";
import { formatted } from "../scaffold/formatter.js";
import { meaningOfCode } from "../scaffold/marks.js";
import { outdatedFiles } from "../scaffold/outdated.js";
import { scaffold } from "../scaffold/scaffold.js";
import { indent } from "../syntax/words.js";
import { refuseEscapes } from "../system/boundary.js";
import { Refusal } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { replaceText } from "../system/text-file.js";
import { defineCommand } from "./command.js";
import { resolveFreshTargets } from "./shared/targets.js";

export const confirm = defineCommand({
  name: "confirm",
  title: "Confirm a Stale Cell",
  summary: "Say that a stale cell's code is still right for its changed contract",
  input: z.object({
    targets: z.array(z.string()).min(1).describe("cells, or workflows for all their stale cells"),
  }),
  positionals: ["targets"],
  examples: ["mycelium confirm order/total"],
  data: z.object({
    cells: z.array(
      z.object({
        id: z.string(),
        file: z.string().describe("the contract file, which records it"),
        failure: failureSchema.optional(),
      }),
    ),
  }),
  needsTrust: true,
  duration: "varies",

  async run({ targets }, context) {
    const { env, signal, report } = context;
    const { project, choices, errors } = await resolveFreshTargets(targets, context);
    if (errors.length > 0) return { data: { cells: [] }, findings: errors };
    if (isWorkersSession(project, env))
      throw new Refusal("usage", "A worker cannot confirm a cell. Say why it needs no change.");
    const { read, history, ledger } = await savedVersionOf(project);
    const named = distinctCells(choices);
    const marks = await marksFor(project, named, { read, history });
    const stale = named.filter(
      (cell) => isOld(cell, marks) || verificationOf(cell, read, ledger).kind === "stale",
    );
    const confirmations = stale.map(
      (cell) => [cell.id, { code: meaningOfCode(cell, read), contract: cell.digest }] as const,
    );
    const verdicts = await verifySaved(project, stale, { env, signal, isConfirmed: true });
    scaffold(
      project,
      stale.filter((_, at) => verdicts[at]?.passed),
      new Map(confirmations),
    );
    // The same change has outdated the workflows' types and the bundle.
    const outdated =
      stale.length > 0 ? await outdatedFiles(project, history?.repository, read, marks) : [];
    for (const { file, role, state, text } of outdated) {
      if (role === "contract" || state !== "stale" || text === undefined) continue;
      refuseEscapes(project.root, [file]);
      replaceText(join(project.root, file), await formatted(project.root, file, text));
      report(`Updated ${file}.`);
    }
    const cells = stale.map(({ id, files }, at) => {
      return { id, file: files.contract, failure: verdicts[at]?.failure };
    });
    const next = cells
      .filter(({ failure }) => failure)
      .map(({ id }) => ({ command: `mycelium work ${idWord(id)}`, why: "has a worker mend it" }));
    return { data: { cells }, ok: next.length === 0, next };
  },

  describe: ({ cells }) =>
    cells
      .map(({ id, file, failure }) =>
        failure
          ? `✗ ${id} stays stale.\n${indent(describeVerdict({ failure, warnings: [] }))}`
          : `✓ ${id} is confirmed. Commit ${file}.`,
      )
      .join("\n") || "No cell of that name is stale.",
});
