// A scenario that has passed is not played again while the manifests, and the passes of all its cells, stay as they are.
import * as z from "zod";
import type { ScenarioReport } from "../../journal/scenarios.js";
import { cellsOfProject, promptCellsOf } from "../../project/cells.js";
import type { Project } from "../../project/project.js";
import { cellIdsOfScenario, type ProjectScenario } from "../../project/scenarios.js";
import { manifestsOf } from "../../scaffold/bundle.js";
import { digestOf } from "../../system/digest.js";
import { readRecord, replaceText } from "../../system/text-file.js";
import { reportOf, suppliesOf } from "../scenarios/run.js";
import { passesFileOf } from "../scenarios/runs-file.js";
import { sealer } from "./seal.js";

type Play = (some: readonly ProjectScenario[]) => Promise<ScenarioReport[]>;

/** `sealOfCell` gives the seal of a cell's pass in the checkout in which `play` runs them. */
export async function playUnlessPassed(
  project: Project,
  scenarios: readonly ProjectScenario[],
  sealOfCell: (id: string) => string | undefined,
  play: Play,
): Promise<ScenarioReport[]> {
  const file = passesFileOf(project.root);
  const passed = new Set(readRecord(file, z.array(z.string())));
  const sealOf = sealer();
  const manifests = digestOf(JSON.stringify([...manifestsOf(project)]));
  const sealed = scenarios.map((one) => {
    const ofCells = cellIdsOfScenario(one).map(sealOfCell);
    const isKnown = ofCells.length > 0 && ofCells.every(Boolean);
    const seal = isKnown
      ? sealOf([manifests, one.owner.id, one.scenario.name, ofCells])
      : undefined;
    return { one, seal };
  });
  const due = sealed
    .filter(({ seal }) => seal === undefined || !passed.has(seal))
    .map(({ one }) => one);
  const played = due.length > 0 ? await play(due) : [];
  const reports = scenarios.map(
    (one) => played[due.indexOf(one)] ?? reportOf(one, { state: "passing" }),
  );
  const seals = sealed
    .filter((_, at) => reports[at]?.state === "passing")
    .filter(({ one }) => !due.includes(one) || runsOnlyItsCells(project, one))
    .flatMap(({ seal }) => seal ?? []);
  if (due.length > 0) replaceText(file, JSON.stringify(seals));
  return reports;
}

/** A cell's pass covers the fakes only if it has a resource, and never a workflow's named functions or a model. */
function runsOnlyItsCells(project: Project, scenario: ProjectScenario): boolean {
  const { resources, hasFunctions } = suppliesOf(project, scenario.workflows);
  const cells = cellIdsOfScenario(scenario).map((id) => cellsOfProject(project).get(id));
  const hasPrompts = scenario.workflows.some((it) => promptCellsOf(it).length > 0);
  return (
    !hasFunctions &&
    !hasPrompts &&
    (resources.length === 0 || cells.some((cell) => cell?.requires.length))
  );
}
