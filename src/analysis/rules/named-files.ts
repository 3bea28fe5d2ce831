import { parseImpl } from "../../manifest/read-impl.js";
import type { Cell } from "../../manifest/workflow.js";
import type { Fault } from "../fault.js";

/** Why what a cell names under this key cannot be read, if it cannot. */
export type FileFault = (key: "uses" | "context", name: string) => string | undefined;

/** Why a name under `uses` that is no file's is no helper's either, if it looks like an id. */
export type HelperFault = (name: string) => string | undefined;

export function missingFiles(
  of: Cell,
  faultOf: FileFault,
  helperFaultOf?: HelperFault,
  cell?: string,
): Fault[] {
  // A helper's file is made with its stub.
  const awaited = new Set(of.helpers?.map(({ impl }) => impl.file));
  return (["uses", "context"] as const).flatMap((under) =>
    of[under].flatMap(({ name, span }): Fault[] => {
      if (under === "uses" && awaited.has(parseImpl(name)?.file ?? "")) return [];
      const why = faultOf(under, name);
      if (why === undefined) return [];
      const asId = under === "uses" ? helperFaultOf?.(name) : undefined;
      return asId === undefined
        ? [{ code: "missing-file", span, cell, under, why }]
        : [{ code: "unknown-helper", span, cell, why: asId }];
    }),
  );
}
