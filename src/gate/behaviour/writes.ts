// Which of a cell's calls change something. Nothing declares that, so it is told from the calls.
import type { ProjectCell } from "../../project/cells.js";
import { examplesOf } from "../../project/contract/samples.js";
import { isSelect } from "../probe/facets.js";
import type { Answer, ResourceCall } from "../probe/protocol.js";

const words = (list: string): RegExp => new RegExp(`^(${list.replaceAll(" ", "|")})(?![a-z])`);
const READS = words(
  "get find list read load fetch has is can count select lookup search exists check",
);
const WRITES = words(
  "set put add insert update upsert delete remove drop clear save store create write append push " +
    "send post publish emit notify enqueue schedule record mark increment decrement issue grant revoke " +
    "charge capture debit credit pay refund transfer book reserve release claim cancel commit",
);
/** A first word is not enough, since a text among the inputs may begin with "update". */
const WRITING_SQL =
  /^\s*((insert|replace|merge)\s.*?\binto|update\s.*?\bset|delete\s.*?\bfrom)\b/is;

/**
 * The methods that write: those whose name or SQL says so, those that never give anything back,
 * and those that an example lists under `calls`. A name that says "read" outweighs the last two.
 */
export function writesAmong(cell: ProjectCell, answers: Iterable<Answer>): Set<string> {
  const listed = cell.contracts
    .flatMap(examplesOf)
    .flatMap(({ calls = [] }) => calls.map(({ method }) => method));
  const givesBack = new Map<string, boolean>(listed.map((method) => [method, false]));
  const writes = new Set<string>();
  for (const { calls } of answers) {
    // Only a link that is called is a verb: in `db.post.findMany`, "post" is a table.
    const verbs = new Set(calls.map(({ method }) => method).filter((one) => isNamed(WRITES, one)));
    for (const { method, args, hasResult, hasCallback } of calls) {
      const hasVerb = [...verbs].some((verb) => `${method}.`.startsWith(`${verb}.`));
      const hasSql = args.flat().some((one) => typeof one === "string" && WRITING_SQL.test(one));
      if (hasVerb || hasSql) writes.add(method);
      // What a transaction gives back is up to its callback, whose own calls are seen.
      if (hasResult !== undefined && !hasCallback && !listed.includes(method)) {
        givesBack.set(method, hasResult || givesBack.get(method) === true);
      }
    }
  }
  for (const [method, hasResult] of givesBack) {
    if (!hasResult && !isNamed(READS, method)) writes.add(method);
  }
  return writes;
}

function isNamed(verbs: RegExp, method: string): boolean {
  return verbs.test(method.slice(method.lastIndexOf(".") + 1));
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
