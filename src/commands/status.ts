import * as z from "zod";
import { adviceOn } from "../authoring/advice.js";
import { statusSchema } from "../authoring/status-shape.js";
import { defineCommand } from "./command.js";
import { MARKS, table } from "./table.js";

export const status = defineCommand({
  name: "status",
  title: "Show Status",
  summary: "Show where each cell stands, and what to do next",
  input: z.object({ workflow: z.string().optional().describe("by default, every workflow") }),
  positionals: ["workflow"],
  examples: ["mycelium", "mycelium status checkout --json"],
  data: statusSchema,
  needsTrust: true,

  async run({ workflow }, { cwd }) {
    const { projectFor } = await import("./targets.js");
    const { workflowNamed } = await import("../authoring/selection.js");
    const { readStatus } = await import("../authoring/status.js");
    const project = projectFor(workflow, cwd);
    const only = workflow === undefined ? undefined : workflowNamed(project, workflow, cwd);
    const data = await readStatus(project, only);
    return { data, next: adviceOn(data) };
  },

  describe({ workflows, totals }) {
    const sections = workflows.map(({ id, file, errors, cells }) => {
      const faults = errors === 0 ? "" : `, ${errors} ${errors === 1 ? "error" : "errors"}`;
      const rows = cells.map(({ id, state, reason }) => [`  ${MARKS[state]} ${id}`, state, reason]);
      return [`${id} (${file}${faults})`, ...table(rows)].join("\n");
    });
    const others = (["working", "failing"] as const)
      .filter((state) => totals[state] > 0)
      .map((state) => `, ${totals[state]} ${state}`);
    return [...sections, `${totals.passing}/${totals.cells} cells${others.join("")}`].join("\n\n");
  },
});
