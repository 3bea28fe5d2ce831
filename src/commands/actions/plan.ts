import { adviceOn } from "../../authoring/advice.js";
import { obstacleTo } from "../../authoring/obstacles.js";
import { surroundingsOf } from "../../authoring/scaffold/templates.js";
import { workflowNamed } from "../../authoring/selection.js";
import { readStatus } from "../../authoring/status.js";
import type { Context, Outcome } from "../command.js";
import { projectFor, resolveTargets } from "../targets.js";

interface Plan {
  workflow: string;
  ready: string[];
  waiting: { id: string; why: string }[];
  working: string[];
  passing: string[];
}

export async function plan(name: string, { cwd }: Context): Promise<Outcome<Plan>> {
  const workflow = workflowNamed(projectFor(name, cwd), name, cwd);
  const { project, choices, errors } = resolveTargets([name], cwd);
  const status = await readStatus(project, workflow);
  const states = new Map(
    status.workflows.flatMap(({ cells }) => cells).map(({ id, state }) => [id, state]),
  );
  const around = surroundingsOf(project);

  const data: Plan = { workflow: workflow.id, ready: [], waiting: [], working: [], passing: [] };
  for (const { cell } of choices) {
    const state = states.get(cell.id);
    const why = errors.length > 0 ? "The workflow has errors." : obstacleTo(cell, around)?.message;
    if (state === "working" || state === "passing") data[state].push(cell.id);
    else if (why === undefined) data.ready.push(cell.id);
    else data.waiting.push({ id: cell.id, why });
  }
  return { data, findings: errors, next: adviceOn(status) };
}
