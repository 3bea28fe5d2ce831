import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { asJson } from "../../runtime/as-json.js";
import type { RunResult } from "../../runtime/types.js";

/** A result as JSON. What JSON cannot hold, such as a bigint under `:any`, is put in words. */
export function reportOf(result: RunResult, root: string): unknown {
  const report =
    result.status === "failed"
      ? {
          ...result,
          error: { ...result.error, cause: undefined, stack: framesOf(result.error.cause, root) },
        }
      : result;
  return asJson(report);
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
