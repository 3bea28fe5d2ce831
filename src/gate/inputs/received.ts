// The inputs that cells received in integration tests. They are scratch files, and only seed the search.
import { join } from "node:path";
import * as z from "zod";
import { cellsOfProject } from "../../project/cells.js";
import type { Project } from "../../project/project.js";
import type { EndedRun } from "../../runtime/blame.js";
import { sizeOf } from "../../schema/abridge.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { entryOf } from "../../schema/parts.js";
import { EMPTY_MAP } from "../../schema/schema.js";
import type { JsonObject } from "../../schema/value.js";
import { tryParseJson } from "../../syntax/json/try-parse.js";
import { slugOf } from "../../system/slug.js";
import { stateFolderOf } from "../../system/state-folder.js";
import { readText, replaceText } from "../../system/text-file.js";
import { withStandIns } from "./stand-ins.js";

const MOST_KEPT = 20;
const LONGEST_INPUT = 20_000;

const inputsSchema = z.array(z.custom<JsonObject>(isPlainObject)).catch([]);

export function receivedInputsOf(project: Project, cell: string): JsonObject[] {
  return inputsSchema.parse(tryParseJson(readText(fileFor(project, cell)) ?? "[]"));
}

/** Keeps, for each cell of these runs, the keys of its input as they then were, with made-up secrets. */
export function keepReceivedInputs(project: Project, runs: readonly EndedRun[]): void {
  const cells = cellsOfProject(project);
  const inputs = new Map<string, Set<string>>();
  const follow = (trace: EndedRun["trace"], before: object): void => {
    let data = before;
    for (const { id = "", changes, steps } of trace) {
      follow(steps ?? [], data);
      const schema = cells.get(id)?.contracts[0].step.cell.input ?? EMPTY_MAP;
      const entries = Object.entries(data).filter(([key]) => entryOf(schema, key));
      if (schema.entries.length > 0 && sizeOf(entries, LONGEST_INPUT) <= LONGEST_INPUT) {
        const { input } = withStandIns(Object.fromEntries(entries), schema);
        inputs.set(id, (inputs.get(id) ?? new Set<string>()).add(JSON.stringify(input)));
      }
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
