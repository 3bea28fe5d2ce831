import { existsSync } from "node:fs";
import { join } from "node:path";
import { routesOf } from "../../analysis/main-route.js";
import type { Workflow } from "../../manifest/workflow.js";
import { integrationTestOf } from "../../project/cell-files.js";
import { promptCellsOf, type ProjectCell } from "../../project/cells.js";
import { workflowNamed } from "../../project/selection.js";
import { surroundingsOf, type Surroundings } from "../../project/surroundings.js";
import { integrationTemplateOf } from "../../scaffold/integration-template.js";
import { obstacleTo } from "../../scaffold/obstacles.js";
import { needsScaffold } from "../../scaffold/scaffold.js";
import { adviceOn, warningsOn } from "../../status/advice.js";
import { readStatus } from "../../status/status.js";
import type { Context, Outcome } from "../command.js";
import type { Plan } from "../plan.js";
import { projectFor, resolveTargets } from "./targets.js";

export async function plan(name: string, { cwd, warn }: Context): Promise<Outcome<Plan>> {
  const workflow = workflowNamed(projectFor(name, cwd), name, cwd);
  const { project, choices, errors } = resolveTargets([name], cwd);
  const status = await readStatus(project, workflow);
  const states = new Map(
    status.workflows.flatMap(({ cells }) => cells).map(({ id, state }) => [id, state]),
  );
  const around = surroundingsOf(project);

  const data: Plan = {
    workflow: workflow.id,
    scaffold: [],
    ready: [],
    waiting: [],
    working: [],
    passing: [],
    prompts: promptCellsOf(workflow).map(({ id }) => id),
  };
  for (const { cell } of choices) {
    const state = states.get(cell.id);
    const why = errors.length > 0 ? "The workflow has errors." : obstacleTo(cell, around)?.message;
    if (state === "working" || state === "passing") data[state].push(cell.id);
    else if (why === undefined) data.ready.push(cell.id);
    else data.waiting.push({ id: cell.id, why });
  }
  if (errors.length === 0) {
    const cells = choices.map(({ cell }) => cell);
    const unbuilt = cells.filter(({ id }) => states.get(id) !== "passing");
    data.scaffold = unbuilt.filter((cell) => needsScaffold(cell, around)).map(({ id }) => id);
    data.integration = {
      ...integrationOf(workflow, cells, around),
      waitsFor: unbuilt.map(({ id }) => id),
    };
  }
  warningsOn(status).forEach(warn);
  return { data, findings: errors, next: adviceOn(status) };
}

function integrationOf(
  workflow: Workflow,
  cells: readonly ProjectCell[],
  around: Surroundings,
): Omit<NonNullable<Plan["integration"]>, "waitsFor"> {
  const file = integrationTestOf(around.project, workflow);
  const { main, others } = routesOf(workflow);
  // The library runs only cells in TypeScript.
  const needsTemplate =
    !existsSync(join(around.project.root, file)) && !cells.some(({ language }) => language);
  const template = needsTemplate ? integrationTemplateOf(workflow, cells, main, around) : undefined;
  return { file, trace: main, otherEdges: others, template };
}
