import { cellStepsWithin } from "../../project/cells.js";
import { distinctCells, refuseClashes } from "../../project/selection.js";
import { scaffold as scaffoldCells, type ScaffoldedFile } from "../../scaffold/scaffold.js";
import { scaffoldTypes } from "../../scaffold/workflow-types.js";
import { idWord } from "../../system/shell-word.js";
import type { Outcome } from "../command.js";
import { resolveTargets } from "./targets.js";

export function scaffold(
  target: string | undefined,
  cwd: string,
): Outcome<{ files: ScaffoldedFile[] }> {
  const { project, choices, named, errors } = resolveTargets(
    target === undefined ? [] : [target],
    cwd,
  );
  if (errors.length > 0) return { data: { files: [] }, findings: errors };
  refuseClashes(project);
  const typed = choices.filter(({ cell }) => !cell.language).map(({ workflow }) => workflow);
  // No cell is chosen from a workflow that has only prompts, and its types are wanted all the same.
  const prompted = named.filter((workflow) => {
    const steps = cellStepsWithin(workflow);
    return steps.length > 0 && steps.every(({ cell }) => cell.prompt);
  });
  const files = [
    ...scaffoldCells(project, distinctCells(choices)),
    ...scaffoldTypes(project, [...new Set([...typed, ...prompted])]),
  ];
  const work = ["mycelium work", ...(target === undefined ? [] : [idWord(target)]), "--commit"];
  const hasWritten = choices.length > 0 && files.some(({ action }) => action !== "kept");
  const why = "commits these files, and builds the cells";
  const blanks = files
    .filter(
      ({ role, action }) => (role === "resources" || role === "fakes") && action === "created",
    )
    .map(({ file }) => file);
  const next = hasWritten ? [{ command: work.join(" "), why }] : [];
  if (blanks.length > 0) {
    const why = `first fill in ${blanks.join(" and ")}: workers know a resource only from there`;
    next.unshift({ command: "mycelium help cells", why });
  }
  return { data: { files }, next };
}
