import type { Fault } from "./fault.js";

/** A slip in a schema breaks the chain, and sets the cell's examples at odds with it too. */
export function withoutEchoes(faults: readonly Fault[]): readonly Fault[] {
  if (!faults.some(({ code }) => code === "bad-example")) return faults;
  const causes = faults.filter(({ code }) => code === "missing-key" || code === "type-mismatch");
  return faults.filter((fault) => !causes.some((cause) => followsFrom(fault, cause)));
}

function followsFrom(fault: Fault, cause: Fault): boolean {
  if (fault.code !== "bad-example" || fault.part === "transition") return false;
  const { flaw, part, cell, key } = fault;
  if (cause.code === "type-mismatch") {
    const culprit = part === "input" ? cause.cell : cause.producer?.step;
    return flaw.kind === "refused" && cell === culprit && key === cause.key;
  }
  if (part === "output") return flaw.kind === "undeclared" && key === cause.key;
  if (cell !== cause.cell) return false;
  if (flaw.kind === "lacks") return key === cause.key;
  return flaw.kind === "undeclared" && flaw.meant === cause.key;
}
