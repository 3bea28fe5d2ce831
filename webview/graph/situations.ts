// How the graph shows each situation that `status` can find a cell in.
import type { Glyph } from "../../src/graph/glyphs.js";
import type { CellAction, CellProgress } from "../../src/graph/messages.js";
import { SITUATIONS, type Situation } from "../../src/status/situation.js";

interface Look {
  readonly glyph: Glyph;
  /** A folded group shows the most urgent of its cells. */
  readonly urgency: number;
  /** The first is the one to do next. */
  readonly actions: readonly CellAction[];
}

const LOOKS: Record<Situation, Look> = {
  pending: { glyph: "pending", urgency: 0, actions: ["work", "brief", "scaffold", "test"] },
  untested: { glyph: "pending", urgency: 0, actions: ["test", "open", "work", "brief"] },
  passing: { glyph: "passing", urgency: 0, actions: ["open", "test", "brief"] },
  stale: { glyph: "stale", urgency: 1, actions: ["work", "confirm", "open", "brief"] },
  stopped: { glyph: "stopped", urgency: 1, actions: ["work", "changes", "brief"] },
  interrupted: { glyph: "stopped", urgency: 1, actions: ["work", "changes", "brief"] },
  queued: { glyph: "queued", urgency: 2, actions: ["brief"] },
  paused: { glyph: "paused", urgency: 2, actions: ["unpause", "brief"] },
  working: { glyph: "working", urgency: 3, actions: ["brief"] },
  waiting: { glyph: "waiting", urgency: 4, actions: ["open", "done", "brief"] },
  asking: { glyph: "asking", urgency: 4, actions: ["answer", "brief"] },
  held: { glyph: "held", urgency: 4, actions: ["changes", "approve", "reject"] },
  failing: { glyph: "failing", urgency: 5, actions: ["work", "open", "test", "brief"] },
  impasse: { glyph: "failing", urgency: 5, actions: ["retry", "changes", "brief"] },
  blocked: { glyph: "failing", urgency: 5, actions: ["retry", "changes", "brief"] },
};

export function lookOf({
  state,
  situation,
}: Pick<CellProgress, "state" | "situation">): Look & { readonly words: string } {
  const name = isSituation(situation) ? situation : state;
  return { ...LOOKS[name], words: SITUATIONS[name].words };
}

function isSituation(name: string | undefined): name is Situation {
  return name !== undefined && Object.hasOwn(SITUATIONS, name);
}
