import { printSchema } from "../../schema/print.js";
import { mapsAt, restsIn, withRests } from "../../schema/rest.js";
import { ANY, type Schema } from "../../schema/schema.js";
import { type Fact, type Possibilities, UNKNOWN } from "./possibilities.js";

/** In a loop, a rest may be put inside itself without end. Past these, nothing is known of it. */
const MOST_READINGS = 30;
const LONGEST_SCHEMA = 200_000;

/** What a cell's output is, where it carries the rest of what the cell was shown. */
export class Rests {
  private readonly known = new Map<Schema, { sources: Fact[]; fact: Fact }[]>();

  constructor(private readonly possibilities: Possibilities) {}

  factOf(schema: Schema, shown: (key: string) => Fact): Fact {
    const sources = restsIn(schema).map(([key = ""]) => shown(key));
    if (sources.some((fact) => fact.length === 0)) return UNKNOWN;
    const readings = this.known.get(schema) ?? [];
    this.known.set(schema, readings);
    const isSame = (fact: Fact, at: number): boolean =>
      fact.length === sources[at]?.length && fact.every((it) => sources[at]?.includes(it));
    const earlier = readings.find((reading) => reading.sources.every(isSame));
    if (earlier) return earlier.fact;

    const exact =
      readings.length < MOST_READINGS &&
      withRests(schema, ([key = "", ...path]) =>
        shown(key).flatMap((source) => (source.schema ? mapsAt(source.schema, path) : [])),
      );
    if (!exact || printSchema(exact).length > LONGEST_SCHEMA) {
      const vague = withRests(schema, () => mapsAt(ANY, []));
      return this.possibilities.of(vague, false);
    }
    const fact = this.possibilities.of(exact, false);
    readings.push({ sources, fact });
    return fact;
  }
}
