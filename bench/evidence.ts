// Plants one-token bugs in examples/orders, and counts those that the gate refuses or asks about.
import { cpSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../scripts/steps.js";
import { compareCells } from "../src/gate/behaviour/compare.js";
import { Explorer } from "../src/gate/behaviour/explorer.js";
import { assertions } from "../src/gate/checks/assertions.js";
import { tests } from "../src/gate/checks/tests.js";
import { types } from "../src/gate/checks/types.js";
import { CHECKS, runChecks } from "../src/gate/gate.js";
import { trialOf } from "../src/gate/inputs/trial.js";
import { argumentsOf, outputOf } from "../src/gate/probe/facets.js";
import type { Evidence, OpenPoint } from "../src/journal/evidence.js";
import { cellsOfProject, settleCells } from "../src/project/cells.js";
import { openProject } from "../src/project/project.js";
import { surroundingsOf } from "../src/project/surroundings.js";
import { jsonEquals } from "../src/schema/json-equality.js";
import { withScratchFolder } from "../src/system/scratch-folder.js";
import { readText, replaceText } from "../src/system/text-file.js";
import { bugsIn, type Bug } from "./evidence/bugs.js";
import { report } from "./support/figures.js";

type Fate = "refused" | "shown" | "missed" | "no bug";

const FIRST_POINTS = 5;
/** The tests are taken to share each bug, so they are not run. */
const WITHOUT_TESTS = CHECKS.filter((check) => check !== tests && check !== assertions);

/** Whether the sound cell does something else than the question shows. */
async function isWrong(point: OpenPoint, sound: Explorer): Promise<boolean> {
  const { cell } = sound.subject;
  const contract =
    cell.contracts.find(({ digest }) => digest === point.contract) ?? cell.contracts[0];
  const [answer] = (await sound.probe.call([trialOf(cell, contract, point)], "real")).values();
  if (answer?.ending !== "returned" || !jsonEquals(outputOf(answer.result), point.output))
    return true;
  const { writes } = await sound.explore();
  const { calls } = point;
  return (
    calls !== undefined &&
    [...writes].some(
      (method) => !jsonEquals(argumentsOf(calls, method), argumentsOf(answer.calls, method)),
    )
  );
}

async function fateOf(bug: Bug, sound: Explorer, folder: string): Promise<Fate> {
  const planted = { ...sound.subject, folder, stage: "whole" } as const;
  replaceText(join(folder, planted.cell.files.source), bug.text);
  const { failure, refusedBy, evidence } = await runChecks(planted, WITHOUT_TESTS);
  if (failure) return refusedBy === types ? "no bug" : "refused";
  for (const point of evidence?.open.slice(0, FIRST_POINTS) ?? []) {
    if (await isWrong(point, sound)) return "shown";
  }
  return (await compareCells(sound.subject, planted)).difference ? "missed" : "no bug";
}

await withScratchFolder(async (scratch) => {
  const [root = "", copy = ""] = ["sound", "planted"].map((name) => {
    const folder = join(realpathSync(scratch), name);
    cpSync(join(REPOSITORY, "examples/orders"), folder, { recursive: true });
    symlinkSync(join(REPOSITORY, "node_modules"), join(folder, "node_modules"), "junction");
    return folder;
  });
  const project = openProject(root);
  settleCells(project);
  const checkout = {
    around: surroundingsOf(project),
    folder: root,
    env: process.env,
    signal: new AbortController().signal,
  };
  const fates: Record<Fate, number> = { refused: 0, shown: 0, missed: 0, "no bug": 0 };
  const all: Evidence[] = [];
  for (const cell of cellsOfProject(project).values()) {
    const { failure, evidence } = await runChecks(
      { ...checkout, cell, stage: "whole" },
      WITHOUT_TESTS,
    );
    if (!evidence) throw new Error(`${cell.id} is refused as it is: ${failure?.summary}`);
    all.push(evidence);
    const sound = new Explorer({ ...checkout, cell });
    const text = readText(join(root, cell.files.source)) ?? "";
    for (const bug of bugsIn(text)) {
      const fate = await fateOf(bug, sound, copy);
      fates[fate]++;
      if (fate === "missed")
        console.log(`  missed: ${cell.files.source}:${bug.line} ${bug.from} as ${bug.to}`);
    }
    await sound.probe.close();
    replaceText(join(copy, cell.files.source), text);
  }

  const sum = (count: (evidence: Evidence) => number): number =>
    all.reduce((total, one) => total + count(one), 0);
  const reached = sum(({ branches }) => branches.reached) / sum(({ branches }) => branches.total);
  const bugs = fates.refused + fates.shown + fates.missed;
  report({
    name: "fewest inputs for a cell",
    value: Math.min(...all.map(({ inputs }) => inputs)),
    unit: "inputs",
    atLeast: 1000,
  });
  report({ name: "branches that they reach", value: 100 * reached, unit: "%", atLeast: 95 });
  report({ name: "bugs that type-check and change what a cell does", value: bugs, unit: "bugs" });
  report({ name: "refused", value: fates.refused, unit: "bugs" });
  report({ name: "shown among the first five open points", value: fates.shown, unit: "bugs" });
  report({
    name: "refused or shown",
    value: (100 * (bugs - fates.missed)) / bugs,
    unit: "%",
    atLeast: 95,
  });
});
