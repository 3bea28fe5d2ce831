import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { asJson } from "../runtime/as-json.js";
import type { CellResult, Failure, RunResult } from "../runtime/types.js";

/** A result as JSON. What JSON cannot hold, such as a bigint under `:any`, is put in words. */
export function reportOf(result: RunResult | CellResult, root: string): unknown {
  if (result.status !== "failed") return asJson(result);
  return asJson({ ...result, error: failureOf(result.error, root) });
}

/** What was thrown gives way to the frames of the project's own code. */
function failureOf({ cause, ...failure }: Failure, root: string): object {
  const isEarlierFailure = failure.kind === "error-edge" && cause !== undefined;
  if (isEarlierFailure) return { ...failure, cause: failureOf(cause as Failure, root) };
  return { ...failure, stack: framesOf(cause, root) };
}

function framesOf(thrown: unknown, root: string): string[] | undefined {
  if (!(thrown instanceof Error)) return undefined;
  const prefixes = [`${pathToFileURL(root).href}/`, root + sep];
  return (thrown.stack ?? "")
    .split("\n")
    .filter((line) => /^\s+at /.test(line) && !line.includes("node_modules"))
    .flatMap((line) => {
      const prefix = prefixes.find((candidate) => line.includes(candidate));
      return prefix === undefined ? [] : [line.trim().replace(prefix, "")];
    });
}
