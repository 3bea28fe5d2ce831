import { rmSync } from "node:fs";
import { join } from "node:path";
import type { ProjectCell } from "../authoring/cells.js";
import { checkCommand } from "../authoring/harness/command-check.js";
import { integrationTestOf } from "../authoring/harness/integration.js";
import type { Bench } from "../authoring/harness/test-run.js";
import { failureWithoutKeys } from "../authoring/harness/verify.js";
import { isUnwritten } from "../authoring/scaffold/marks.js";
import type { Failure } from "../project/journal/events.js";
import { readText } from "../project/text-file.js";
import type { Workshop } from "./workshop.js";

/** Runs the settings' `commands`, such as a linter, on a bench's whole checkout. */
export async function runProjectCommands(
  workshop: Workshop,
  bench: Bench,
  cell: ProjectCell,
): Promise<Failure | undefined> {
  const { commands, commandSeconds } = workshop.project.settings;
  if (commands.length > 0) setAsideTestsOfUnwrittenCells(workshop, bench);
  for (const command of commands) {
    const { failure } = await checkCommand(cell, bench, {
      check: "commands",
      command,
      seconds: commandSeconds,
    });
    if (failure) return failureWithoutKeys(failure, bench.env);
  }
  return undefined;
}

/** They are meant to fail, and with them `npm test` would refuse every cell but the last. */
function setAsideTestsOfUnwrittenCells({ project, cells }: Workshop, { folder }: Bench): void {
  const unwritten = [...cells.values()].filter((cell) =>
    isUnwritten(cell, readText(join(folder, cell.files.source))),
  );
  const unfinished = new Set(unwritten.flatMap(({ workflows }) => workflows));
  const files = [
    ...unwritten.map(({ files }) => files.test),
    ...project.catalog
      .workflows()
      .filter(({ id }) => unfinished.has(id))
      .map((workflow) => integrationTestOf(project, workflow)),
  ];
  for (const file of files) rmSync(join(folder, file), { force: true });
}
