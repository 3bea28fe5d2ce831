import { adviceOn } from "../../authoring/advice.js";
import { workflowNamed } from "../../authoring/selection.js";
import { readStatus } from "../../authoring/status.js";
import { requireRepository } from "../../project/git/repository.js";
import { land as landWorkflow, type Landing } from "../../workers/land.js";
import { workshopOf } from "../../workers/workshop.js";
import type { Context, Outcome } from "../command.js";
import { projectFor, resolveTargets } from "../targets.js";

export async function land(
  name: string | undefined,
  context: Context,
): Promise<Outcome<{ landings: Landing[] }>> {
  const { cwd } = context;
  const only = name === undefined ? undefined : workflowNamed(projectFor(name, cwd), name, cwd);
  const { project, errors } = resolveTargets([], cwd, name);
  if (errors.length > 0) return { data: { landings: [] }, findings: errors };

  const workshop = workshopOf(project, await requireRepository(project.root), context);
  const landings: Landing[] = [];
  for (const { id } of only ? [only] : project.catalog.workflows()) {
    landings.push(await landWorkflow(workshop, id));
  }
  return { data: { landings }, next: adviceOn(await readStatus(project, only)) };
}
