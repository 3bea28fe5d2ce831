import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Location } from "vscode-languageserver";
import { filesOfCell } from "../project/cell-files.js";
import type { Project } from "../project/project.js";
import { locationOf, type Span } from "../syntax/source.js";
import type { Naming } from "./names.js";
import { uriOf } from "./paths.js";

const TOP = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

/** One step further in: from an edge to its cell, from a cell to its contract, and on to its code. */
export function definitionOf(project: Project, { role, step }: Naming): Location | null {
  const at = (span: Span): Location => {
    const { file, range } = locationOf(span);
    return { uri: uriOf(join(project.root, file)), range };
  };
  if (role === "use") return at(step.span);
  if (step.kind === "workflow") return at(step.workflow.span);
  if (step.kind !== "cell") return null;

  const { cell } = step;
  if (role === "name" && cell.span.source !== step.span.source) return at(cell.span);
  const code = join(project.root, filesOfCell(project.settings, cell.id).source);
  return existsSync(code) ? { uri: uriOf(code), range: TOP } : null;
}
