import { collectingBranch, type BranchNaming, type Lineage } from "../git/branch-names.js";
import { ourBranches } from "../git/our-branches.js";
import type { Repository } from "../git/repository.js";
import { helpersOf } from "../manifest/helpers.js";
import type { Workflow } from "../manifest/workflow.js";
import { cellIdsOf, type ProjectCell } from "./cells.js";
import type { Project } from "./project.js";

/** One workflow's place in the tree that `work` builds. It follows from the manifests alone. */
export interface Conductor {
  readonly workflow: Workflow;
  readonly lineage: Lineage;
  readonly branch: string;
  /** The ids of the cells that are built on its own branch. */
  readonly cells: readonly string[];
  /** One for each sub-workflow. A workflow that two parents use has a conductor under each. */
  readonly children: readonly Conductor[];
  /** The sub-workflows past the depth limit, innermost first. Their cells are among its own. */
  readonly absorbed: readonly Workflow[];
}

/** The tree with this workflow at its top, and at most `depth` levels below that. */
export function conductorOf(
  workflow: Workflow,
  { depth, branchPrefix }: BranchNaming & { readonly depth: number },
  lineage: Lineage = [workflow.id],
): Conductor {
  const place = { workflow, lineage, branch: collectingBranch({ branchPrefix }, lineage) };
  if (depth === 0) {
    const absorbed = workflowsWithin(workflow).slice(0, -1);
    return { ...place, cells: cellIdsOf(workflow), children: [], absorbed };
  }
  const children = subWorkflowsOf(workflow).map((child) =>
    conductorOf(child, { depth: depth - 1, branchPrefix }, [...lineage, child.id]),
  );
  return { ...place, cells: ownCellIdsOf(workflow), children, absorbed: [] };
}

/** It and all below it, each parent before its children. */
export function conductorsIn(conductor: Conductor): Conductor[] {
  return [conductor, ...conductor.children.flatMap(conductorsIn)];
}

/** The ids of the cells with code that are steps of this very workflow, after their helpers. */
export function ownCellIdsOf(workflow: Workflow): string[] {
  const ids = [...workflow.steps.values()].flatMap((step) =>
    step.kind === "cell" && !step.cell.prompt ? step.cell.id : [],
  );
  return [...new Set([...helpersOf(workflow).map(({ id }) => id), ...ids])];
}

/** The workflows that this one uses as cells, each once. */
export function subWorkflowsOf({ steps }: Workflow): Workflow[] {
  const used = [...steps.values()].flatMap((step) =>
    step.kind === "workflow" ? step.workflow : [],
  );
  return [...new Set(used)];
}

/** It and all that it uses at any depth, each once, and each after those that it uses. */
export function workflowsWithin(outermost: Workflow): Workflow[] {
  const found = new Set<Workflow>();
  const visit = (workflow: Workflow): void => {
    if (found.has(workflow)) return;
    subWorkflowsOf(workflow).forEach(visit);
    found.add(workflow);
  };
  visit(outermost);
  return [...found];
}

/** Those of these workflows that none of the others uses. */
export function topsAmong(workflows: readonly Workflow[]): Workflow[] {
  const used = new Set(workflows.flatMap(subWorkflowsOf));
  return workflows.filter((workflow) => !used.has(workflow));
}

/** The lineage of the conductor whose branch this is, under any depth limit. */
function lineageOf(
  naming: BranchNaming,
  branch: string,
  workflows: readonly Workflow[],
): Lineage | undefined {
  const search = (workflow: Workflow, lineage: Lineage): Lineage[] => {
    const name = collectingBranch(naming, lineage);
    if (name === branch) return [lineage];
    if (!branch.startsWith(`${name}.`)) return [];
    return subWorkflowsOf(workflow).flatMap((child) => search(child, [...lineage, child.id]));
  };
  return workflows.flatMap((workflow) => search(workflow, [workflow.id]))[0];
}

/**
 * Whether landing a workflow may take cells from this conductor's branch. Work that has not folded
 * up is landed only by naming its own sub-workflow, or one inside that.
 */
export function isLandableFrom([, ...below]: Lineage, workflowId: string): boolean {
  return below.length === 0 || below.includes(workflowId);
}

export interface Collection {
  readonly branch: string;
  readonly lineage: Lineage;
  readonly tip: string;
}

/** The collecting branches that exist, each parent before its children. */
export async function collectionsIn(
  project: Project,
  repository: Repository,
): Promise<Collection[]> {
  const workflows = project.catalog.workflows();
  return [...(await ourBranches(repository))].flatMap(([branch, tip]) => {
    const lineage = lineageOf(repository, branch, workflows);
    return lineage ? { branch, lineage, tip } : [];
  });
}

/** Whether the branch is for this cell. A child's holds its parent's cells too, but only as they once were. */
export function collects({ lineage }: Collection, { workflows }: ProjectCell): boolean {
  return lineage.every((id) => workflows.includes(id));
}
