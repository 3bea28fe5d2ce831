import * as z from "zod";
import { land as landWorkflow, type Landing } from "../build/land.js";
import { collectingBranch } from "../git/branch-names.js";
import { ourBranches } from "../git/our-branches.js";
import { requireRepository } from "../git/repository.js";
import type { Workflow } from "../manifest/workflow.js";
import { buildContextOf, type BuildContext } from "../project/build-context.js";
import { topsAmong } from "../project/conductors.js";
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
    const only = name === undefined ? undefined : workflowNamed(projectFor(name, cwd), name, cwd);
    const { project, errors } = resolveTargets([], cwd, name);
    if (errors.length > 0) return { data: { landings: [], cells: [] }, findings: errors };

    const build = buildContextOf(project, await requireRepository(project.root), context);
    const landings: Landing[] = [];
    for (const { id } of only ? [only] : await landable(build)) {
      landings.push(await landWorkflow(build, id, landings.at(-1)));
    }
    const status = await readStatus(project, only);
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
async function landable({ project, repository }: BuildContext): Promise<Workflow[]> {
  const workflows = project.catalog.workflows();
  const branches = await ourBranches(repository);
  const launched = workflows.filter(({ id }) => branches.has(collectingBranch(repository, [id])));
  return [...new Set([...topsAmong(workflows), ...launched])];
}
