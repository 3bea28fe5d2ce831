import { land as landWorkflow, type Landing } from "../../build/land.js";
import { collectingBranch } from "../../git/branch-names.js";
import { ourBranches } from "../../git/our-branches.js";
import { requireRepository } from "../../git/repository.js";
import type { Workflow } from "../../manifest/workflow.js";
import { buildContextOf, type BuildContext } from "../../project/build-context.js";
import { topsAmong } from "../../project/conductors.js";
import { workflowNamed } from "../../project/selection.js";
import { adviceOn } from "../../status/advice.js";
import { readStatus } from "../../status/status.js";
import type { Context, Outcome } from "../command.js";
import { projectFor, resolveTargets } from "./targets.js";

export async function land(
  name: string | undefined,
  context: Context,
): Promise<Outcome<{ landings: Landing[] }>> {
  const { cwd } = context;
  const only = name === undefined ? undefined : workflowNamed(projectFor(name, cwd), name, cwd);
  const { project, errors } = resolveTargets([], cwd, name);
  if (errors.length > 0) return { data: { landings: [] }, findings: errors };

  const build = buildContextOf(project, await requireRepository(project.root), context);
  const landings: Landing[] = [];
  for (const { id } of only ? [only] : await landable(build)) {
    landings.push(await landWorkflow(build, id));
  }
  return { data: { landings }, next: adviceOn(await readStatus(project, only)) };
}

/** The workflows at the top, then any sub-workflow that was launched on its own. */
async function landable({ project, repository }: BuildContext): Promise<Workflow[]> {
  const workflows = project.catalog.workflows();
  const branches = await ourBranches(repository);
  const launched = workflows.filter(({ id }) => branches.has(collectingBranch(id)));
  return [...new Set([...topsAmong(workflows), ...launched])];
}
