import type { Cell } from "../../manifest/workflow.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Fault } from "../fault.js";

export function undeclaredResources(
  { requires }: Cell,
  declared: ReadonlySet<string>,
  cell?: string,
): Fault[] {
  return requires
    .filter(({ name }) => !declared.has(name))
    .map(({ name, span }) => {
      return {
        code: "undeclared-resource",
        span,
        cell,
        resource: name,
        meant: nearMiss(name, declared),
      };
    });
}
