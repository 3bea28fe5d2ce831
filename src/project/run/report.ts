import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { isPlainObject } from "../../schema/json-equality.js";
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
  return asJson(report, []);
}

function asJson(value: unknown, holders: readonly unknown[]): unknown {
  if (typeof value === "bigint" || typeof value === "symbol") return value.toString();
  if (typeof value !== "object" || value === null) return value;
  if (holders.includes(value)) return "[circular]";
  if ("toJSON" in value && !isPlainObject(value)) return value;
  const within = [...holders, value];
  if (Array.isArray(value)) return value.map((item) => asJson(item, within));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, asJson(item, within)]),
  );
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
