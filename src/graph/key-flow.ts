import type { KeyUse } from "../analysis/uses.js";
import { START } from "../manifest/workflow.js";
import { grouped } from "../syntax/grouped.js";

/** Who gives, reads and tests which keys in one workflow, and the ways that a run can take. */
export interface Traffic {
  /** As `mycelium where` lists them. */
  uses: Use[];
  ways: Way[];
}

export interface Use extends Pick<KeyUse, "key" | "step" | "role"> {
  /** Where it is marked: its step, the start for the input, and the endings for the output. */
  nodes: string[];
  /** The places at which it takes the value from the map. A join's member takes it at the join. */
  takesAt?: string[];
}

interface Way {
  from: string;
  to: string;
  writes: Writing[];
}

export interface Writing {
  key: string;
  optional?: true;
}

/** The ways on which a value of this key travels to someone who reads it. */
export function waysOfKey(key: string, { uses, ways }: Traffic): Pick<Way, "from" | "to">[] {
  const own = uses.filter((use) => use.key === key);
  const writingsOn = (way: Way): Writing[] => way.writes.filter((write) => write.key === key);
  const isInput = own.some(({ role, step }) => role === "gives" && step === undefined);
  const producing = ways.filter((way) => writingsOn(way).length > 0);

  const present = new Set([...(isInput ? [START] : []), ...producing.map(({ to }) => to)]);
  const leaving = grouped(ways, ({ from }) => from);
  for (const place of present) for (const { to } of leaving.get(place) ?? []) present.add(to);

  // A value is wanted as far back as the step that is sure to replace it.
  const wanted = new Set(own.flatMap(({ takesAt = [] }) => takesAt));
  const arriving = grouped(ways, ({ to }) => to);
  for (const place of wanted) {
    for (const way of arriving.get(place) ?? []) {
      if (writingsOn(way).every(({ optional }) => optional)) wanted.add(way.from);
    }
  }
  return ways.filter((way) => {
    return wanted.has(way.to) && (present.has(way.from) || writingsOn(way).length > 0);
  });
}
