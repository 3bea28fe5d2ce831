import * as z from "zod";
import { defineCommand } from "./command.js";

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
        commit: z.string(),
      }),
    ),
  }),
  needsTrust: true,

  async run({ workflow }, context) {
    const { projectFor, resolveTargets } = await import("./targets.js");
    const { workflowNamed } = await import("../authoring/selection.js");
    const { requireRepository } = await import("../project/git/repository.js");
    const { workshopOf } = await import("../workers/workshop.js");
    const workers = await import("../workers/land.js");
    const { readStatus } = await import("../authoring/status.js");
    const { adviceOn } = await import("../authoring/advice.js");
    const { cwd } = context;
    const only =
      workflow === undefined ? undefined : workflowNamed(projectFor(workflow, cwd), workflow, cwd);
    const { project, errors } = resolveTargets([], cwd, workflow);
    if (errors.length > 0) return { data: { landings: [] }, findings: errors };

    const workshop = workshopOf(project, await requireRepository(project.root), context);
    const landings = [];
    for (const { id } of only ? [only] : project.catalog.workflows()) {
      landings.push(await workers.land(workshop, id));
    }
    return { data: { landings }, next: adviceOn(await readStatus(project, only)) };
  },

  describe({ landings }) {
    const lines = landings
      .filter(({ cells }) => cells.length > 0)
      .map(({ branch, cells }) => `Landed ${branch}: ${cells.join(", ")}`);
    return lines.join("\n") || "There is no verified cell to land.";
  },
});
