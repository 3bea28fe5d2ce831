// The inputs that cells received in scenarios and integration tests. They are scratch files, and only seed the search.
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

type Source = "scenarios" | "tests";

interface Call {
  readonly id: string;
  /** It may have keys that the cell does not read. */
  readonly input: object;
}

export function receivedInputsOf(project: Project, cell: string): JsonObject[] {
  return [...keptInputs(project, cell, "scenarios"), ...keptInputs(project, cell, "tests")];
}

function keptInputs(project: Project, cell: string, source: Source): JsonObject[] {
  return inputsSchema.parse(tryParseJson(readText(fileFor(project, cell, source)) ?? "[]"));
}

/** Keeps, for each cell of these runs, the keys of its input as they then were. */
export function keepReceivedInputs(project: Project, runs: readonly EndedRun[]): void {
  function* callsIn(trace: EndedRun["trace"], before: object): Iterable<Call> {
    let input = before;
    for (const { id = "", changes, steps } of trace) {
      yield* callsIn(steps ?? [], input);
      yield { id, input };
      input = { ...input, ...changes };
    }
  }
  keep(
    project,
    "tests",
    runs.flatMap(({ trace, data = {} }) => [...callsIn(trace, data)]),
  );
}

/** What other scenarios gave the same cells stays, as far as there is room. */
export function keepScenarioInputs(project: Project, calls: readonly Call[]): void {
  const earlier = [...new Set(calls.map(({ id }) => id))].flatMap((id) =>
    keptInputs(project, id, "scenarios").map((input) => ({ id, input })),
  );
  keep(project, "scenarios", [...calls, ...earlier]);
}

/** With made-up secrets. */
function keep(project: Project, source: Source, calls: readonly Call[]): void {
  const cells = cellsOfProject(project);
  const inputs = new Map<string, Set<string>>();
  for (const { id, input: data } of calls) {
    const schema = cells.get(id)?.contracts[0].step.cell.input ?? EMPTY_MAP;
    const entries = Object.entries(data).filter(([key]) => entryOf(schema, key));
    if (schema.entries.length > 0 && sizeOf(entries, LONGEST_INPUT) <= LONGEST_INPUT) {
      const { input } = withStandIns(Object.fromEntries(entries), schema);
      inputs.set(id, (inputs.get(id) ?? new Set<string>()).add(JSON.stringify(input)));
    }
  }
  for (const [cell, texts] of inputs) {
    const kept = [...texts].slice(0, MOST_KEPT);
    const [file, text] = [fileFor(project, cell, source), `[${kept.join(",\n")}]\n`];
    if (readText(file) !== text) replaceText(file, text);
  }
}

function fileFor({ root }: Project, cell: string, source: Source): string {
  const folder = source === "tests" ? "received" : "received-in-scenarios";
  return join(stateFolderOf(root), folder, `${slugOf(cell)}.json`);
}
