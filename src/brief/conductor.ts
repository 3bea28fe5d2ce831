import { outputOf } from "../analysis/flow/flow.js";
import { parentBranchOf } from "../git/branch-names.js";
import type { Workflow } from "../manifest/workflow.js";
import { integrationTestOf } from "../project/cell-files.js";
import { cellsOfProject } from "../project/cells.js";
import { ownCellIdsOf, subWorkflowsOf, type Conductor } from "../project/conductors.js";
import { contractSections } from "../project/contract/text.js";
import type { Project } from "../project/project.js";
import type { MapSchema } from "../schema/schema.js";
import { propertyName, TypeWriter } from "../schema/typescript.js";
import { indent } from "../syntax/words.js";
import { bullets, code, fenced, paragraphs, quoted, section } from "../system/markdown.js";
import { idWord } from "../system/shell-word.js";
import { describeStep, linksOf } from "./region.js";

const RULES = [
  "Yours are this manifest and this integration test. Do not read or write a cell's code: change its contract, and a worker follows.",
  "Another workflow is only its contract to you. If that must change, ask its conductor, or the user.",
  "Others rely on this workflow's own contract in the same way.",
];

/** All that one needs to take charge of a workflow. Of any other, it gives the contract alone. */
export function conductorBriefOf(project: Project, conductor: Conductor, program: string): string {
  const { workflow } = conductor;
  const steps = [...workflow.steps.values()];
  const all = cellsOfProject(project);
  const cells = ownCellIdsOf(workflow).flatMap((id) => all.get(id) ?? []);
  const links = steps
    .flatMap(linksOf)
    .map(({ from, to, when }) => `${code(from)} to ${code(to)}${when}`);
  const text = paragraphs(
    `# Conduct the workflow ${code(workflow.id)}`,
    `Its manifest is ${code(workflow.span.source.file)}.`,
    ...workflowContract(workflow),
    section("Steps", bullets(steps.map(describeStep))),
    section("Edges", bullets(links)),
    buildingSection(project, conductor, program),
    section("Rules", bullets(RULES)),
    ...subWorkflowsOf(workflow).map((inner) => {
      const branch = conductor.children.find((child) => child.workflow === inner)?.branch;
      return paragraphs(
        `# The workflow ${code(inner.id)}`,
        branch === undefined
          ? "It lies past the depth limit, so its cells are built on your branch."
          : `It has a conductor of its own, on ${code(branch)}.`,
        `It ends in ${[...(inner.outcomes?.keys() ?? ["success"])].map(code).join(" or ")} with its output, or in ${code("failure")} with the data as it was.`,
        ...workflowContract(inner),
      );
    }),
    ...cells.map((cell) => paragraphs(`# The cell ${code(cell.id)}`, contractSections(cell))),
  );
  return `${text}\n`;
}

function workflowContract(workflow: Workflow): string[] {
  const writer = new TypeWriter(["Input", "Output"]);
  const typeOf = (schema?: MapSchema): string => (schema ? writer.type(schema) : "unknown");
  const exits = [...(workflow.outcomes ?? [])].map(
    ([exit, keys]) => `${propertyName(exit)}: ${typeOf(keys)};`,
  );
  const types = [
    `type Input = ${typeOf(workflow.input)};`,
    workflow.outcomes
      ? `/** For each exit, its output. */\ntype Output = {\n${indent(exits.join("\n"))}\n};`
      : `type Output = ${typeOf(outputOf(workflow))};`,
  ];
  return [
    section("Purpose", workflow.doc !== "" && quoted(workflow.doc)),
    section("Contract", fenced(paragraphs(...types, ...writer.declarations()), "ts")),
  ];
}

function buildingSection(project: Project, conductor: Conductor, program: string): string {
  const { workflow, lineage, branch } = conductor;
  const [top, parent] = [idWord(lineage[0]), parentBranchOf(branch)];
  const work = `${program} work ${idWord(workflow.id)}${parent ? ` --workflow ${top}` : ""}`;
  return section(
    "Building it",
    bullets([
      `${code(`${program} check`)} says whether the contracts fit together.`,
      `${code(work)} gives each cell to a worker. Verified cells gather on ${code(branch)}.`,
      `${code(integrationTestOf(project, workflow))}, if it exists, runs once every cell passes.`,
      parent
        ? `Then the branch is folded into ${code(parent)}, and not before.`
        : `Then ${code(`${program} land ${top}`)} brings the branch to the user's.`,
      `${code(`${program} status ${top}`)} shows each cell and each conductor, with what holds it up.`,
    ]),
  );
}
