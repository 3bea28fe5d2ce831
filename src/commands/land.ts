import * as z from "zod";
import { cellsIn } from "../build/assess.js";
import { land as landWorkflow, type Landing } from "../build/land.js";
import { prepareTypeChecks } from "../gate/types/type-errors.js";
import { collectingBranch } from "../git/branch-names.js";
import { requireRepository } from "../git/repository.js";
import type { Workflow } from "../manifest/workflow.js";
import { buildContextOf, type BuildContext } from "../project/build-context.js";
import { collectionsIn, collects, topsAmong, type Collection } from "../project/conductors.js";
import { workflowNamed } from "../project/selection.js";
import { adviceOn } from "../status/advice.js";
import { vouchingFields } from "../status/status-shape.js";
import { readStatus } from "../status/status.js";
import { describeVouching } from "../status/vouching-words.js";
import { listed } from "../syntax/words.js";
import { defineCommand } from "./command.js";
import { table } from "./shared/table.js";
import { projectFor, resolveTargets } from "./shared/targets.js";

export const land = defineCommand({
  name: "land",
  title: "Land",
  summary: "Merge a workflow's verified cells into your own branch",
  input: z.object({ workflow: z.string().optional().describe("by default, every workflow") }),
  positionals: ["workflow"],
  examples: ["mycelium land checkout"],
  data: z.object({
    landings: z.array(
      z.object({
        workflow: z.string(),
        branch: z.string(),
        cells: z.array(z.string()),
        generated: z.array(z.string()).describe("the generated files that were brought up to date"),
        commit: z.string(),
      }),
    ),
    /** How much of each cell that was landed is vouched for. */
    cells: z.array(z.object({ id: z.string(), ...vouchingFields })),
  }),
  needsTrust: true,
  duration: "varies",

  async run({ workflow: name }, context) {
    const { cwd } = context;
    const project = projectFor(name, cwd);
    prepareTypeChecks(project, context.env);
    const only = name === undefined ? undefined : workflowNamed(project, name, cwd);
    const { errors } = resolveTargets([], cwd, name, project);
    if (errors.length > 0) return { data: { landings: [], cells: [] }, findings: errors };

    const build = buildContextOf(project, await requireRepository(project.root), context);
    const landings: Landing[] = [];
    const collections = await collectionsIn(project, build.repository);
    for (const workflow of only ? [only] : landable(build, collections)) {
      const [{ id }, previous] = [workflow, landings.at(-1)];
      const branch = collectingBranch(build.repository, [id]);
      const isIdle = previous && !mayHaveWork(build, workflow, collections);
      const nothing = { workflow: id, branch, cells: [], generated: [] };
      landings.push(
        isIdle ? { ...nothing, commit: previous.commit } : await landWorkflow(build, id, previous),
      );
    }
    const status = await readStatus(project, only, build.journal);
    const statuses = status.workflows.flatMap(({ cells }) => cells);
    const cells = [...new Set(landings.flatMap(({ cells }) => cells))].map((id) => {
      const { evidence, unmeasured } = statuses.find((cell) => cell.id === id) ?? {};
      return { id, evidence, unmeasured };
    });
    return { data: { landings, cells }, next: adviceOn(status) };
  },

  describe({ landings, cells }) {
    const lines = landings
      .filter(({ cells }) => cells.length > 0)
      .map(({ branch, cells }) => `Landed ${branch}: ${cells.join(", ")}`);
    const vouching = table(cells.map((cell) => [`  ${cell.id}`, describeVouching(cell)]));
    const generated = [...new Set(landings.flatMap(({ generated }) => generated))];
    return [
      ...(lines.length > 0 ? [...lines, ...vouching] : ["There is no verified cell to land."]),
      ...(generated.length > 0 ? [`Generated ${listed(generated)}.`] : []),
    ].join("\n");
  },
});

/** The workflows at the top, then any sub-workflow that was launched on its own. */
function landable(
  { project, repository }: BuildContext,
  collections: readonly Collection[],
): Workflow[] {
  const workflows = project.catalog.workflows();
  const branches = new Set(collections.map(({ branch }) => branch));
  const launched = workflows.filter(({ id }) => branches.has(collectingBranch(repository, [id])));
  return [...new Set([...topsAmong(workflows), ...launched])];
}

/** False where it has no branch, and no other's is for one of its cells. That spares several calls of git. */
function mayHaveWork(
  build: BuildContext,
  workflow: Workflow,
  collections: readonly Collection[],
): boolean {
  const cells = cellsIn(build, [workflow]);
  return collections.some(
    (it) => it.lineage[0] === workflow.id || cells.some((cell) => collects(it, cell)),
  );
}
