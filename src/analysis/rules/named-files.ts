import type { Cell } from "../../manifest/workflow.js";
import type { Fault } from "../fault.js";

/** Why what a cell names under this key cannot be read, if it cannot. */
export type FileFault = (key: "uses" | "context", name: string) => string | undefined;

export function missingFiles(of: Cell, faultOf: FileFault, cell?: string): Fault[] {
  return (["uses", "context"] as const).flatMap((under) =>
    of[under].flatMap(({ name, span }): Fault[] => {
      const why = faultOf(under, name);
      return why === undefined ? [] : [{ code: "missing-file", span, cell, under, why }];
    }),
  );
}
