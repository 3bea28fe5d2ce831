import { rmSync } from "node:fs";
import { join } from "node:path";
import { integrationTestOf } from "../../project/cell-files.js";
import { cellsOfProject, helpersBehind } from "../../project/cells.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { readText } from "../../system/text-file.js";
import type { Check } from "../check.js";
import type { Checkout } from "../checkout.js";
import { runShellCommand } from "../runners/shell-command.js";
import { testsRestingOn } from "./helpers.js";

/** The settings' `commands`, such as a linter, pass on the whole checkout. */
export const commands: Check = {
  name: "commands",
  isAboutDelivery: true,
  appliesTo: ({ isDelivered, around }) =>
    isDelivered === true && around.project.settings.commands.length > 0,
  async run(submission) {
    const { settings } = submission.around.project;
    setAsideTestsOfUnwrittenCells(submission);
    const { cell, around, folder } = submission;
    for (const file of testsRestingOn(around.project, [cell, ...helpersBehind(cell)]))
      if (file !== cell.files.test) rmSync(join(folder, file), { force: true });
    for (const command of settings.commands) {
      const result = await runShellCommand(submission, command, settings.commandSeconds);
      if (result.failure) return result;
    }
    return {};
  },
};

/** They are meant to fail, and with them `npm test` would refuse every cell but the last. */
function setAsideTestsOfUnwrittenCells({ around: { project }, folder }: Checkout): void {
  const unwritten = [...cellsOfProject(project).values()].filter((cell) =>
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
