import { structuredPatch } from "diff";
import type { ProjectCell } from "../cells.js";
import type { Standing } from "../standing.js";
import { contractSections } from "./contract-sections.js";

/** For a stale cell, how its contract has changed, as the lines of a diff. */
export function contractChangeOf(cell: ProjectCell, standing: Standing): string | undefined {
  if (standing.kind !== "stale") return undefined;
  const unknown = "# What changed is not on record: hold the code against the contract below.";
  if (standing.contractText === undefined) return unknown;
  const [before, now] = [`${standing.contractText}\n`, `${contractSections(cell)}\n`];
  const { hunks } = structuredPatch("", "", before, now, "", "", { context: 2 });
  return hunks.map(({ lines }) => lines.join("\n")).join("\n@@\n") || unknown;
}
