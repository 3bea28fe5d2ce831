import { inspect } from "node:util";
import { briefOf } from "../../../brief/brief.js";
import { cellsOfProject } from "../../../project/cells.js";
import { fileIn, type Project } from "../../../project/project.js";
import { surroundingsOf } from "../../../project/surroundings.js";
import { keepBrief } from "../../../run/history.js";
import type { RunReport } from "../../../run/messages.js";
import { blameOf } from "../../../runtime/blame.js";
import { Refusal } from "../../../system/refusal.js";
import { ownCommand } from "../../../system/shim.js";
import type { Context } from "../../command.js";

/** The cell at fault in a failed run, with the brief for a worker who is to mend it. */
export function reassignmentOf(
  project: Project,
  report: RunReport,
  { cwd, env }: Context,
): RunReport["blame"] {
  const blame = blameOf(report);
  const cell = blame && cellsOfProject(project).get(blame.id);
  if (!cell) return undefined;
  const { id, message, input, output } = blame;
  const failure = {
    check: "run",
    summary: message,
    detail: report.error?.id === id ? report.error.stack?.join("\n") : undefined,
    input: shown(input),
    output: shown(output),
  };
  try {
    const brief = briefOf(cell, surroundingsOf(project), {
      program: ownCommand(env.PATH),
      failure,
    });
    return {
      id,
      message,
      brief,
      briefFile: fileIn(cwd, keepBrief(project.root, report.id, brief)),
    };
  } catch (error) {
    // The run's own failure is the news, even where a file that the brief quotes is missing.
    if (error instanceof Refusal) return { id, message };
    throw error;
  }
}

function shown(value: unknown): string | undefined {
  const limits = { depth: 8, maxStringLength: 500, maxArrayLength: 20 };
  return value === undefined ? undefined : inspect(value, limits);
}
