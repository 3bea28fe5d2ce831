// What the files that the gate writes can load, inside the project's runner: the probe, and a stand-in's tools.
import { types } from "node:util";
import { namedArguments, outputOfResult, type CallShape } from "../../manifest/plain-call.js";
import { isDate } from "../../schema/date-paths.js";
import { isPlainObject, jsonEquals } from "../../schema/json-equality.js";
import type { Json } from "../../schema/value.js";
import { Caller, type Subject } from "./caller.js";
import { plainCopy } from "./facets.js";
import type { Mutant } from "./protocol.js";
import { reporterIn, requestsIn } from "./serve.js";
import { Tracer } from "./tracer.js";

/** Calls a cell that the runner has loaded, until the gate ends the process. */
export async function serve(folder: string, subject: Subject): Promise<void> {
  const report = reporterIn(folder);
  const caller = new Caller(subject, report);
  report({ kind: "done", isWell: true });
  for await (const request of requestsIn(folder)) {
    if (request.kind === "calls") await caller.answer(request);
    report({ kind: "done", isWell: request.kind === "calls" });
  }
}

/** For the stand-in that a cell's tests are given: a tracer that applies this mutant. */
export function tracerFor(mutant: Mutant): Tracer {
  return new Tracer(mutant);
}

/** For that stand-in too: one call by a test, as a cell's input and output. */
export function seenAsCell(call: CallShape | undefined, args: unknown[], result: unknown): object {
  if (!call) return { input: args[1], result };
  const plain = args.map((arg) => plainCopy(arg));
  return { input: namedArguments(call, plain), result: outputOfResult(call, result) };
}

/** For that stand-in too: the result with each value swapped for another that the contract allows. */
export function withOtherValues(
  result: unknown,
  others: Record<string, Json[]>,
  path: string,
): unknown {
  if (types.isPromise(result)) return result.then((value) => withOtherValues(value, others, path));
  if (isDate(result)) {
    const other = withOtherValues(result.toJSON(), others, path);
    return typeof other === "string" ? new Date(other) : result;
  }
  if (!isPlainObject(result)) {
    return others[path]?.find((other) => !jsonEquals(other, result)) ?? result;
  }
  return Object.fromEntries(
    Object.entries(result).map(([key, value]) => [
      key,
      withOtherValues(value, others, `${path}/${key}`),
    ]),
  );
}
