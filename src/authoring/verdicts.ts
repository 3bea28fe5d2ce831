import type { Failure } from "../project/journal/events.js";
import type { Journal } from "../project/journal/journal.js";
import { contractSections } from "./brief/contract-sections.js";
import type { ProjectCell } from "./cells.js";
import type { Fingerprint } from "./standing.js";

/** Remembers a verdict by content, so that `status` need run nothing. */
export function recordVerdict(
  journal: Journal,
  cell: ProjectCell,
  verdict: Fingerprint & { failure?: Failure; delivered: boolean },
): void {
  const contractText = verdict.failure ? undefined : contractSections(cell);
  journal.append({ type: "verdict", ...verdict, contractText });
}
