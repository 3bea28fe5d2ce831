// What the gate will check, said beforehand. A rule that cannot apply to the cell is left out.
import { AMBIENTS } from "../manifest/workflow.js";
import type { ProjectCell } from "../project/cells.js";
import { AMBIENT_NAMES } from "../project/contract/text.js";
import { CLOSING_RULE } from "./lesson-sections.js";

/** For a worker that writes the whole cell. The second of a cross-check writes no tests. */
export function rulesOf(cell: ProjectCell, isSecond = false): string[] {
  if (isSecond)
    return ["Edit only your file, and write no tests. Use no git.", ...codeRulesOf(cell)];
  return [
    "Read both files first, and edit no other. Use no git.",
    ...codeRulesOf(cell),
    `${hasSeveralOutcomes(cell) ? "Reach each outcome in a test, and assert" : "In tests, assert"} exact values. Mark no test skip, todo, only or failing.`,
    CLOSING_RULE,
  ];
}

export function codeRulesOf(cell: ProjectCell): string[] {
  const hasResources = cell.requires.length > 0;
  const forbidden = AMBIENTS.filter((name) =>
    cell.contracts.some(({ step }) => !step.cell.ambient.includes(name)),
  ).map((name) => AMBIENT_NAMES[name].replace("the ", ""));
  const outside = [...forbidden, ...(hasResources ? ["real resources"] : [])];
  const throws = cell.mayThrow
    ? ""
    : `, with no throw${hasResources ? " unless a resource fails" : ""}`;
  const keys = hasSeveralOutcomes(cell) ? "one outcome's keys" : "the keys of `Output`";
  return [
    "Import no other cell. Install nothing: to ask for a package, import it and stop.",
    // A plain function's result is as its type says.
    ...(cell.impl?.call
      ? []
      : [
          `Return just ${keys}, as plain data. They may hold parts of the input; the run keeps the rest.`,
        ]),
    `Handle every valid input${throws}. 1,000 are tried: empty, long, zero, bounds, any script.`,
    `${hasResources ? "Await every resource call. " : ""}Keep no state. Use no ${outside
      .map((it) => `${it}, `)
      .join("")
      .replace(/, $/, " or ")}\`process\`.`,
  ];
}

function hasSeveralOutcomes({ contracts }: ProjectCell): boolean {
  return contracts.some(({ routing }) => routing.outcomes.length > 1);
}
