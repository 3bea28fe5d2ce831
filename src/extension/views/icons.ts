import { SITUATIONS, type Situation } from "../../status/situation.js";

export interface Icon {
  id: string;
  color?: string;
}

const COLORS: Partial<Record<Situation, string>> = {
  working: "charts.blue",
  waiting: "charts.blue",
  held: "charts.blue",
  asking: "charts.yellow",
  passing: "testing.iconPassed",
  failing: "testing.iconFailed",
  impasse: "testing.iconFailed",
  blocked: "testing.iconFailed",
};

/** A plain state, as of a scenario or a sub-workflow, is a situation too. */
export function iconOf(situation: Situation): Icon {
  return { id: SITUATIONS[situation].icon, color: COLORS[situation] };
}
