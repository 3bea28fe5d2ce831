// The inputs that cells received in integration tests. They are scratch files, and only seed the search.
import { join } from "node:path";
import * as z from "zod";
import { cellsOfProject } from "../../project/cells.js";
import type { Project } from "../../project/project.js";
import type { EndedRun } from "../../runtime/blame.js";
import { isPlainObject } from "../../schema/json-equality.js";
import type { JsonObject } from "../../schema/value.js";
import { tryParseJson } from "../../syntax/json/try-parse.js";
import { slugOf } from "../../system/slug.js";
import { stateFolderOf } from "../../system/state-folder.js";
import { readText, replaceText } from "../../system/text-file.js";

const MOST_KEPT = 20;
const LONGEST_INPUT = 20_000;

const inputsSchema = z.array(z.custom<JsonObject>(isPlainObject)).catch([]);

export function receivedInputsOf(project: Project, cell: string): JsonObject[] {
  return inputsSchema.parse(tryParseJson(readText(fileFor(project, cell)) ?? "[]"));
}

/** Keeps, for each cell of these runs, the keys of its input as they then were. */
export function keepReceivedInputs(project: Project, runs: readonly EndedRun[]): void {
  const cells = cellsOfProject(project);
  const inputs = new Map<string, Set<string>>();
  const follow = (trace: EndedRun["trace"], before: object): void => {
    let data = before;
    for (const { id = "", changes, steps } of trace) {
      follow(steps ?? [], data);
      const keys = cells.get(id)?.contracts[0].step.cell.input.entries.map(({ key }) => key) ?? [];
      const input = JSON.stringify(
        Object.fromEntries(Object.entries(data).filter(([key]) => keys.includes(key))),
      );
      if (keys.length > 0 && input.length <= LONGEST_INPUT)
        inputs.set(id, (inputs.get(id) ?? new Set<string>()).add(input));
      data = { ...data, ...changes };
    }
  };
  for (const { trace, data = {} } of runs) follow(trace, data);
  for (const [cell, texts] of inputs) {
    replaceText(fileFor(project, cell), `[${[...texts].slice(0, MOST_KEPT).join(",\n")}]\n`);
  }
}

function fileFor({ root }: Project, cell: string): string {
  return join(stateFolderOf(root), "received", `${slugOf(cell)}.json`);
}
