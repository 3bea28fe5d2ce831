import { faultBehind } from "../analysis/check.js";
import { describePlace, type Finding } from "../analysis/finding.js";
import { locationOf } from "../syntax/source.js";
import { namingFor } from "../syntax/spelling.js";

/** One mark at each producer of a key that is read in nearly the same spelling. The slip may be there. */
export function marksAtProducers(
  findings: readonly Finding[],
): { finding: Finding; mark: Finding }[] {
  const byPlace = new Map<string, { finding: Finding; mark: Finding }>();
  for (const finding of findings) {
    const mark = markOf(finding);
    if (mark && !byPlace.has(describePlace(mark)))
      byPlace.set(describePlace(mark), { finding, mark });
  }
  return [...byPlace.values()];
}

function markOf(finding: Finding): Finding | undefined {
  const fault = faultBehind(finding);
  const entry = fault?.near?.entry;
  if (!fault || !entry?.span) return undefined;
  const name = namingFor(entry.span);
  const read = name(("fit" in fault ? fault.inside.at(-1) : fault.key) ?? "");
  const isOutput = "role" in fault && fault.role === "output";
  const reader = isOutput ? "the workflow's output" : name(fault.cell ?? "");
  const { file, range } = finding;
  return {
    ...locationOf(entry.span),
    severity: "info",
    code: "near-key",
    message: `This gives ${name(entry.key)}, and ${reader} reads ${read}. If they are one key, spell them alike.`,
    related: [{ file, range, message: `${read} is read here.` }],
  };
}
