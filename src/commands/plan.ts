import * as z from "zod";
import { adviceOn } from "../authoring/advice.js";
import type { CellStatus } from "../authoring/status-shape.js";
import { defineCommand } from "./command.js";

const ids = z.array(z.string());

export const plan = defineCommand({
  name: "plan",
  title: "Show Plan",
  summary: "Show which cells of a workflow can be built side by side, and what must wait",
  input: z.object({
    workflow: z.string().describe("the workflow's id, or the path of its manifest"),
  }),
  positionals: ["workflow"],
  examples: ["mycelium plan checkout"],
  data: z.object({
    workflow: z.string(),
    /** Cells depend on contracts and never on each other's code, so all of these can start at once. */
    ready: ids,
    waiting: z.array(z.object({ id: z.string(), why: z.string() })),
    working: ids,
    passing: ids,
  }),
  needsTrust: true,

  async run(input, { cwd }) {
    const { projectFor, resolveTargets } = await import("./targets.js");
    const { workflowNamed } = await import("../authoring/selection.js");
    const { readStatus } = await import("../authoring/status.js");
    const { obstacleTo } = await import("../authoring/obstacles.js");
    const { surroundingsOf } = await import("../authoring/scaffold/templates.js");
    const workflow = workflowNamed(projectFor(input.workflow, cwd), input.workflow, cwd);
    const { project, choices, errors } = resolveTargets([input.workflow], cwd);
    const status = await readStatus(project, workflow);
    const idsWith = (...states: CellStatus["state"][]): string[] =>
      status.workflows
        .flatMap(({ cells }) => cells.filter(({ state }) => states.includes(state)))
        .map(({ id }) => id);

    const around = surroundingsOf(project);
    const unbuilt = new Set(idsWith("pending", "failing"));
    const waiting = choices
      .filter(({ cell }) => unbuilt.has(cell.id))
      .flatMap(({ cell }) => {
        const why =
          errors.length > 0 ? "The workflow has errors." : obstacleTo(cell, around)?.message;
        return why === undefined ? [] : { id: cell.id, why };
      });
    for (const { id } of waiting) unbuilt.delete(id);
    const data = {
      workflow: workflow.id,
      ready: [...unbuilt],
      waiting,
      working: idsWith("working"),
      passing: idsWith("passing"),
    };
    return { data, findings: errors, next: adviceOn(status) };
  },

  describe({ ready, waiting, working, passing }) {
    const sections: [string, string[]][] = [
      ["Can be built side by side", ready],
      ["Must wait", waiting.map(({ id, why }) => `${id}: ${why}`)],
      ["Being built", working],
      ["Passing", passing],
    ];
    return sections
      .filter(([, lines]) => lines.length > 0)
      .map(([title, lines]) => [`${title}:`, ...lines].join("\n  "))
      .join("\n");
  },
});
