import { checkWorkflow } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import { helpersOf } from "../manifest/helpers.js";
import type { Workflow } from "../manifest/workflow.js";
import { contractsOf, type Contract } from "./contracts.js";
import type { Traffic } from "./key-flow.js";
import { pictureOf, type Picture } from "./picture.js";
import { trafficOf } from "./traffic.js";

/** All that the view can tell of one workflow, as plain JSON. */
export interface Sheet {
  picture: Picture;
  /** Each is marked on the node that its `cell` names. */
  findings: Finding[];
  /** The workflow's own comes first. */
  contracts?: Contract[];
  traffic?: Traffic;
  /** The ids of the helpers that its cells call, at any depth. */
  helpers?: string[];
}

export interface ViewModel extends Sheet {
  /** The workflows that are used as cells, at any depth, each once. */
  inner?: Sheet[];
  /** True where the picture is of a whole project. */
  isMap?: boolean;
}

export function viewModelOf(outermost: Workflow, findings = checkWorkflow(outermost)): ViewModel {
  const workflows = new Set([outermost]);
  for (const { steps } of workflows) {
    for (const step of steps.values()) if (step.kind === "workflow") workflows.add(step.workflow);
  }
  const inner = [...workflows]
    .slice(1)
    .map((child) => withoutTriggers(sheetOf(child, checkWorkflow(child))));
  return { ...sheetOf(outermost, findings), inner };
}

/** They do not start a workflow where it is used as a cell. */
function withoutTriggers(sheet: Sheet): Sheet {
  const { picture } = sheet;
  const nodes = picture.nodes.filter(({ kind }) => kind !== "trigger");
  if (nodes.length === picture.nodes.length) return sheet;
  const names = new Set(nodes.map(({ name }) => name));
  const edges = picture.edges.filter(({ from }) => names.has(from));
  return { ...sheet, picture: { ...picture, nodes, edges } };
}

/** A view model is asked for at every change of state, and most of those leave the workflow alone. */
const drawn = new WeakMap<Workflow, Omit<Sheet, "findings">>();

function sheetOf(workflow: Workflow, findings: Finding[]): Sheet {
  const sheet = drawn.get(workflow) ?? {
    picture: pictureOf(workflow),
    contracts: contractsOf(workflow),
    traffic: trafficOf(workflow),
    helpers: helpersOf(workflow).map(({ id }) => id),
  };
  drawn.set(workflow, sheet);
  return { ...sheet, findings };
}
