import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Failure } from "../journal/events.js";
import type { BuildContext } from "../project/build-context.js";
import { integrationTestOf } from "../project/cell-files.js";
import type { ProjectCell } from "../project/cells.js";
import { isUnwritten } from "../scaffold/marks.js";
import { readText } from "../system/text-file.js";
import { checkCommand } from "./command-check.js";
import type { Checkout } from "./test-run.js";
import { failureWithoutKeys } from "./verify.js";

/** Runs the settings' `commands`, such as a linter, on a bench's whole checkout. */
export async function runProjectCommands(
  context: BuildContext,
  checkout: Checkout,
  cell: ProjectCell,
): Promise<Failure | undefined> {
  const { commands, commandSeconds } = context.project.settings;
  if (commands.length > 0) setAsideTestsOfUnwrittenCells(context, checkout);
  for (const command of commands) {
    const { failure } = await checkCommand(cell, checkout, {
      check: "commands",
      command,
      seconds: commandSeconds,
    });
    if (failure) return failureWithoutKeys(failure, checkout.env);
  }
  return undefined;
}

/** They are meant to fail, and with them `npm test` would refuse every cell but the last. */
function setAsideTestsOfUnwrittenCells(
  { project, cells }: BuildContext,
  { folder }: Checkout,
): void {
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
