// Which of a cell's calls change something. Nothing declares that, so it is told from the calls.
import type { ProjectCell } from "../../project/cells.js";
import { examplesOf } from "../../project/contract/samples.js";
import type { Json, JsonObject } from "../../schema/value.js";
import { partsOf } from "../inputs/parts.js";
import type { Tried } from "../inputs/trial.js";
import { isSelect } from "../probe/facets.js";
import type { ResourceCall } from "../probe/protocol.js";
import { isNamedRead, isNamedWrite } from "../probe/verbs.js";

/** A first word is not enough, since a label may begin with "Delete". Some dialects do without INTO and FROM. */
const WRITING_SQL = [
  /^\s*((insert|replace|merge)\s.*?\binto|update\s.*?\bset|delete\s.*?\bfrom)\b/is,
  /^\s*((insert|replace)\s.*?\b(values?|select|set)|merge\s.*?\busing|delete\s.*?\bwhere)\b/is,
  /^\s*(INSERT|REPLACE|MERGE|DELETE)\s+\S/,
];

/**
 * The methods that write: those whose name or SQL says so, those that never give anything back,
 * and those that an example lists under `calls`. A name that says "read" outweighs the last two.
 */
export function writesAmong(cell: ProjectCell, tried: Iterable<Tried>): Set<string> {
  const listed = cell.contracts
    .flatMap(examplesOf)
    .flatMap(({ calls = [] }) => calls.map(({ method }) => method));
  const givesBack = new Map<string, boolean>(listed.map((method) => [method, false]));
  const writes = new Set<string>();
  for (const { trial, answer } of tried) {
    for (const { method, args, hasResult, hasCallback } of answer.calls) {
      const hasSql = (): boolean => args.flat().some((one) => isWritingSql(one, trial.input));
      if (!writes.has(method) && (isNamedWrite(method, answer.calls) || hasSql()))
        writes.add(method);
      // What a transaction gives back is up to its callback, whose own calls are seen.
      if (hasResult !== undefined && !hasCallback && !listed.includes(method)) {
        givesBack.set(method, hasResult || givesBack.get(method) === true);
      }
    }
  }
  for (const [method, hasResult] of givesBack) {
    if (!hasResult && !isNamedRead(method)) writes.add(method);
  }
  return writes;
}

/** A text that came from the input is data, however it reads. */
function isWritingSql(argument: Json, input: JsonObject): boolean {
  const readsAsSql = (text: string): boolean => WRITING_SQL.some((pattern) => pattern.test(text));
  if (typeof argument !== "string" || !readsAsSql(argument)) return false;
  const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, " ").trim();
  const opening = plain(argument).split(" ", 2).join(" ");
  return !partsOf(input).some(({ key, value }) =>
    [key, value].some((text) => typeof text === "string" && plain(text).includes(opening)),
  );
}

/** The calls that change something, given the methods that do. */
export function writingCalls(
  calls: readonly ResourceCall[],
  writes: ReadonlySet<string>,
): ResourceCall[] {
  return calls.filter((call) => writes.has(call.method) && !isSelect(call));
}

/** A call as a person reads it, such as `db.setStock("mug", 8)`. */
export function printCall({ method, args }: Pick<ResourceCall, "method" | "args">): string {
  return `${method}(${args.map((one) => JSON.stringify(one)).join(", ")})`;
}
