import { briefOf } from "../../authoring/brief/brief.js";
import { surroundingsOf } from "../../authoring/scaffold/templates.js";
import { cellNamed } from "../../authoring/selection.js";
import { ownCommand } from "../../project/shim.js";
import type { Context, Outcome } from "../command.js";
import { projectFor, resolveTargets } from "../targets.js";

export function brief(
  input: { cell: string; workflow?: string },
  { cwd, env }: Context,
): Outcome<{ cell: string; text: string }> {
  const cell = cellNamed(projectFor(input.workflow, cwd), input.cell);
  const { project, errors } = resolveTargets([cell.id], cwd, input.workflow);
  if (errors.length > 0) return { data: { cell: cell.id, text: "" }, findings: errors };
  const text = briefOf(cell, surroundingsOf(project), { program: ownCommand(env.PATH) });
  return { data: { cell: cell.id, text } };
}
