import { START } from "../manifest/workflow.js";
import { grouped } from "./links.js";

/** Who writes and who reads which keys, on every way that a run can take. */
export interface Traffic {
  /** The keys that a run begins with. */
  input: string[];
  ways: Way[];
  /** `at` differs from `name` for a join's member. */
  readers: { at: string; name: string; keys: string[] }[];
}

interface Way {
  from: string;
  to: string;
  writes: Writing[];
}

export interface Writing {
  key: string;
  by?: string;
  optional?: true;
}

export interface KeyFlow {
  readonly isInput: boolean;
  readonly producers: readonly string[];
  readonly readers: readonly string[];
  /** The ways on which a value travels to someone who reads it. */
  readonly ways: readonly Pick<Way, "from" | "to">[];
}

export function keysIn({ input, ways, readers }: Traffic): string[] {
  const written = ways.flatMap(({ writes }) => writes.map(({ key }) => key));
  return [...new Set([...input, ...written, ...readers.flatMap(({ keys }) => keys)])];
}

export function flowOfKey(key: string, { input, ways, readers }: Traffic): KeyFlow {
  const writingsOn = (way: Way): Writing[] => way.writes.filter((write) => write.key === key);
  const isInput = input.includes(key);
  const producing = ways.filter((way) => writingsOn(way).length > 0);
  const reading = readers.filter(({ keys }) => keys.includes(key));

  const present = new Set([...(isInput ? [START] : []), ...producing.map(({ to }) => to)]);
  const leaving = grouped(ways, ({ from }) => from);
  for (const place of present) for (const { to } of leaving.get(place) ?? []) present.add(to);

  // A value is wanted as far back as the step that is sure to replace it.
  const wanted = new Set(reading.map(({ at }) => at));
  const arriving = grouped(ways, ({ to }) => to);
  for (const place of wanted) {
    for (const way of arriving.get(place) ?? []) {
      if (writingsOn(way).every(({ optional }) => optional)) wanted.add(way.from);
    }
  }

  return {
    isInput,
    producers: [...new Set(producing.flatMap(writingsOn).flatMap(({ by }) => by ?? []))],
    readers: [...new Set(reading.map(({ name }) => name))],
    ways: ways.filter((way) => {
      return wanted.has(way.to) && (present.has(way.from) || writingsOn(way).length > 0);
    }),
  };
}
