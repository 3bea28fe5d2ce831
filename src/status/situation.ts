// A cell's status in one word, and how that word is shown. Apart from zod, so that every view can use it.
import { REASONS } from "./reasons.js";
import type { CellStatus, Status } from "./status-shape.js";

/** `icon` is a codicon's name. */
export const SITUATIONS = {
  pending: { words: "pending", icon: "circle-large-outline" },
  untested: { words: "untested", icon: "circle-large-outline" },
  stale: { words: "contract changed", icon: "circle-large-outline" },
  stopped: { words: "stopped", icon: "circle-slash" },
  interrupted: { words: "interrupted", icon: "circle-slash" },
  queued: { words: "queued", icon: "watch" },
  paused: { words: "paused", icon: "debug-pause" },
  working: { words: "working", icon: "loading~spin" },
  waiting: { words: "yours to write", icon: "account" },
  asking: { words: "has a question", icon: "question" },
  held: { words: "to review", icon: "eye" },
  passing: { words: "passing", icon: "pass-filled" },
  failing: { words: "failing", icon: "error" },
  impasse: { words: "at an impasse", icon: "error" },
  blocked: { words: "blocked", icon: "error" },
} as const;

export type Situation = keyof typeof SITUATIONS;

/** Finer than its state: a cell that is "working" may be paused, and one that is "pending" may be held. */
export function situationOf(cell: CellStatus): Situation {
  const { state, reason, worker, ended } = cell;
  if (cell.awaitsApproval) return "held";
  if (cell.question !== undefined) return "asking";
  const phase = worker?.phase;
  if (phase === "queued" || phase === "paused" || phase === "waiting") return phase;
  if (ended) return ended;
  if (state === "pending" && reason === REASONS.unverified) return "untested";
  return state === "pending" && reason === REASONS.stale ? "stale" : state;
}

/** True where its verified code is on one of our branches, and not in the user's checkout. */
export function isUnlanded({ awaitsApproval, awaitsLanding, awaitsFolding }: CellStatus): boolean {
  return awaitsLanding || awaitsFolding === true || awaitsApproval === true;
}

/** Such as "1 working" and "2 paused", over one project or several. A paused cell is not at work. */
export function notableCounts(all: readonly Status["totals"][]): string[] {
  const sum = (kind: keyof Status["totals"]): number =>
    all.reduce((total, totals) => total + (totals[kind] ?? 0), 0);
  const counts = {
    working: sum("working") - sum("paused"),
    paused: sum("paused"),
    failing: sum("failing"),
  };
  return Object.entries(counts).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
}
