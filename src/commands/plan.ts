import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { routesOf } from "../analysis/routes.js";
import type { Workflow } from "../manifest/workflow.js";
import { integrationTestOf } from "../project/cell-files.js";
import { promptCellsOf, type ProjectCell } from "../project/cells.js";
import { workflowNamed } from "../project/selection.js";
import { surroundingsOf, type Surroundings } from "../project/surroundings.js";
import { integrationTemplateOf } from "../scaffold/integration-template.js";
import { obstacleTo } from "../scaffold/obstacles.js";
import { needsScaffold } from "../scaffold/scaffold.js";
import { adviceOn, warningsOn } from "../status/advice.js";
import { readStatus } from "../status/status.js";
import { defineCommand } from "./command.js";
import { projectFor, resolveTargets } from "./shared/targets.js";

const ids = z.array(z.string());
const legs = z.array(
  z.object({ cell: z.string(), label: z.string().optional(), next: z.string() }),
);

const planSchema = z.object({
  workflow: z.string(),
  scaffold: ids.describe("cells whose files are missing or outdated; work scaffolds them itself"),
  /** Cells depend on contracts and never on each other's code, so all of these can start at once. */
  ready: ids,
  waiting: z.array(z.object({ id: z.string(), why: z.string() })),
  working: ids,
  passing: ids,
  prompts: ids.describe("cells that a model or an agent answers, which need no worker"),
  integration: z
    .object({
      file: z.string(),
      waitsFor: ids.describe("the cells that must pass before it runs"),
      trace: legs.describe("the main route: at each step, the first edge that leads to the end"),
      otherEdges: legs.describe("what further tests should cover"),
      template: z.string().optional().describe("a first test, where the file does not exist"),
    })
    .optional()
    .describe("absent where the workflow has errors"),
});
type Plan = z.output<typeof planSchema>;

export const plan = defineCommand({
  name: "plan",
  title: "Show Plan",
  summary:
    "Show what to scaffold, what can be built side by side, what must wait, and the integration test",
  input: z.object({
    workflow: z.string().describe("the workflow's id, or the path of its manifest"),
  }),
  positionals: ["workflow"],
  examples: ["mycelium plan checkout"],
  data: planSchema,
  needsTrust: true,
  readsOnly: true,

  async run({ workflow: name }, { cwd, warn }) {
    const workflow = workflowNamed(projectFor(name, cwd), name, cwd);
    const { project, choices, errors } = resolveTargets([name], cwd);
    const status = await readStatus(project, workflow);
    const statuses = new Map(
      status.workflows.flatMap(({ cells }) => cells).map((it) => [it.id, it]),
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
      const { state, waitsFor } = statuses.get(cell.id) ?? {};
      const wait = waitsFor && `It is built after the helper ${waitsFor}.`;
      const why =
        errors.length > 0
          ? "The workflow has errors."
          : (obstacleTo(cell, around)?.message ?? wait);
      if (state === "working" || state === "passing") data[state].push(cell.id);
      else if (why === undefined) data.ready.push(cell.id);
      else data.waiting.push({ id: cell.id, why });
    }
    if (errors.length === 0) {
      const cells = choices.map(({ cell }) => cell);
      const unbuilt = cells.filter(({ id }) => statuses.get(id)?.state !== "passing");
      data.scaffold = unbuilt.filter((cell) => needsScaffold(cell, around)).map(({ id }) => id);
      data.integration = {
        ...integrationOf(workflow, cells, around),
        waitsFor: unbuilt.map(({ id }) => id),
      };
    }
    warningsOn(status).forEach(warn);
    return { data, findings: errors, next: adviceOn(status) };
  },

  describe({ scaffold, ready, waiting, working, passing, prompts, integration }) {
    const sections: [string, string[]][] = [
      ["To scaffold", scaffold],
      ["Can be built side by side", ready],
      ["Must wait", waiting.map(({ id, why }) => `${id}: ${why}`)],
      ["Being built", working],
      ["Passing", passing],
      ["Have a prompt, and need no worker", prompts],
      ...(integration ? integrationSections(integration) : []),
    ];
    return sections
      .filter(([, lines]) => lines.length > 0)
      .map(([title, lines]) => [`${title}:`, ...lines].join("\n  "))
      .join("\n");
  },
});

function integrationSections(integration: NonNullable<Plan["integration"]>): [string, string[]][] {
  const { file, trace, otherEdges, template } = integration;
  const spell = (some: typeof trace): string[] =>
    some.map(
      ({ cell, label, next }) => `${cell}${label === undefined ? "" : ` (${label})`} > ${next}`,
    );
  return [
    [`Once every cell passes, ${file} should see this trace`, spell(trace)],
    ["Edges that it leaves for further tests", spell(otherEdges)],
    ["That test is not written yet. A start", template?.trimEnd().split("\n") ?? []],
  ];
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
