import { structuredPatch } from "diff";
import type { VerificationState } from "../gate/verification.js";
import type { ProjectCell } from "../project/cells.js";
import { contractSections } from "../project/contract/text.js";

/** For a stale cell, how its contract has changed, as the lines of a diff. */
export function contractChangeOf(
  cell: ProjectCell,
  verification: VerificationState,
): string | undefined {
  if (verification.kind !== "stale") return undefined;
  const unknown = "# What changed is not on record: hold the code against the contract below.";
  if (verification.contractText === undefined) return unknown;
  const [before, now] = [`${verification.contractText}\n`, `${contractSections(cell)}\n`];
  const { hunks } = structuredPatch("", "", before, now, "", "", { context: 2 });
  return hunks.map(({ lines }) => lines.join("\n")).join("\n@@\n") || unknown;
}
