// How much of a cell is vouched for, in words. Apart from zod, so that every view can say the same.
import { counted } from "../syntax/words.js";
import type { CellStatus, EvidenceCounts } from "./status-shape.js";

export type Vouching = Pick<CellStatus, "evidence" | "unmeasured">;

export const UNMEASURED = {
  "older-verdict": "evidence not measured yet",
  "other-language": "evidence is measured only in TypeScript",
} as const;

const SOURCES = { examples: "examples", rules: "rules", schema: "schemas" } as const;

/** Rounded down, so that "100%" is said only of all. Undefined where no change alters what it does. */
export function shareOf({ mutants, caught }: EvidenceCounts): string | undefined {
  return mutants === 0 ? undefined : percent(caught, mutants);
}

/** Such as "78% vouched for by examples and schemas; 3 open points". Empty where a cell does not pass. */
export function describeVouching({ evidence, unmeasured }: Vouching): string {
  if (!evidence) return unmeasured ? UNMEASURED[unmeasured] : "";
  const { mutants, by, agreed, open } = evidence;
  if (mutants === 0) return "nothing in it could be measured";
  const sources = (["examples", "rules", "schema"] as const)
    .filter((source) => by[source] > 0)
    .map((source) => SOURCES[source]);
  const byWhat = sources.join(", ").replace(/, (?=\w+$)/, " and ");
  return [
    `${shareOf(evidence)} vouched for${byWhat && ` by ${byWhat}`}`,
    agreed > 0 && `${percent(agreed, mutants)} agreed by two workers`,
    open > 0 && counted(open, "open point"),
  ]
    .filter(Boolean)
    .join("; ");
}

/** How many questions there are about these cells. A cell that is listed twice counts once. */
export function openPointsIn(cells: readonly Pick<CellStatus, "id" | "evidence">[]): number {
  const counts = new Map(cells.map(({ id, evidence }) => [id, evidence?.open ?? 0]));
  return [...counts.values()].reduce((sum, count) => sum + count, 0);
}

function percent(part: number, whole: number): string {
  const share = Math.floor((100 * part) / whole);
  return share === 0 && part > 0 ? "under 1%" : `${share}%`;
}
