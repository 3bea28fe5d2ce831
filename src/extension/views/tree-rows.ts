import * as vscode from "vscode";
import type { ProjectOutline, WorkflowOutline } from "../../lsp/protocol.js";
import type { ConductorStatus, Status, WorkflowStatus } from "../../status/status-shape.js";
import { openPointsIn } from "../../status/vouching-words.js";
import { counted } from "../../syntax/words.js";
import type { Projects } from "../projects.js";
import { asLabel } from "../text.js";
import { cellRow, promptRow } from "./cell-row.js";
import { iconOf } from "./icons.js";
import type { Row } from "./row.js";

type Coverage = NonNullable<Status["specs"]>[number];

const WORKFLOW_ICON = { id: "type-hierarchy-sub" };
const FAULT_ICON = { id: "warning", color: "list.errorForeground" };

/** With one project, its workflows are the top rows. */
export function rowsOf(projects: Projects): Row[] {
  const rows = (projects.outlines ?? []).map((outline) => projectRow(outline, projects));
  return rows.length === 1 ? (rows[0]?.children ?? []) : rows;
}

function projectRow({ root, fault, workflows }: ProjectOutline, projects: Projects): Row {
  // A sub-workflow shows under each workflow that uses it, and not beside them.
  const used = new Set(workflows.flatMap(({ subWorkflows }) => subWorkflows));
  const children = workflows
    .filter(({ id }) => !used.has(id))
    .map((top) => {
      const statuses = projects.statusOf(root)?.workflows ?? [];
      const status = statuses.find((it) => it.file === top.location.file);
      return workflowRow({ root, workflows, top, status, statuses, shown: new Set() }, top, [
        top.id,
      ]);
    });
  const specs = projects.statusOf(root)?.specs ?? [];
  children.push(...specs.map((spec) => specificationRow(root, spec)));
  if (fault) {
    children.unshift({
      id: JSON.stringify([root, "fault"]),
      root,
      label: fault.file,
      description: asLabel(fault.message),
      tooltip: fault.message,
      icon: FAULT_ICON,
      traits: [],
      location: fault,
    });
  }
  const place = vscode.workspace.asRelativePath(root);
  const totals = projects.statusOf(root)?.totals;
  const notes = [
    totals && `${totals.passing}/${totals.cells}`,
    place !== root && place !== projects.nameOf(root) && place,
  ];
  return {
    id: JSON.stringify([root]),
    root,
    label: projects.nameOf(root),
    description: notes.filter(Boolean).join(" · "),
    tooltip: root,
    icon: { id: "root-folder" },
    traits: ["project"],
    children,
  };
}

/** One workflow at the top, and what the rows under it are made from. */
interface Family {
  readonly root: string;
  readonly workflows: readonly WorkflowOutline[];
  readonly top: WorkflowOutline;
  readonly status?: WorkflowStatus;
  /** Of every workflow, since a sub-workflow has scenarios of its own. */
  readonly statuses: readonly WorkflowStatus[];
  /** A sub-workflow that occurs twice in one tree lists its cells only the first time. */
  readonly shown: Set<WorkflowOutline>;
}

function workflowRow(family: Family, workflow: WorkflowOutline, lineage: string[]): Row {
  const { root, top, status, shown } = family;
  const { id, doc, location, errors, cells } = workflow;
  const ids = new Set(cells.map((cell) => cell.id));
  const statuses = status?.cells.filter((cell) => ids.has(cell.id)) ?? [];
  const passing = statuses.filter(({ state }) => state === "passing").length;
  const conductor = conductorAt(status, lineage);
  const isTop = lineage.length === 1;
  const awaitsLanding = isTop && statuses.some((cell) => cell.awaitsLanding);
  const awaitsFolding = passing === cells.length && conductor && conductor.state !== "passing";
  const open = openPointsIn(statuses);
  const notes = [
    errors > 0 && counted(errors, "error"),
    statuses.length > 0
      ? `${passing}/${cells.length}`
      : counted(cells.length + (workflow.prompts?.length ?? 0), "cell"),
    awaitsFolding && !isTop && "not folded",
    awaitsLanding && "to land",
    open > 0 && counted(open, "open point"),
  ];
  const icon = conductor && !isTop ? iconOf(conductor.state) : WORKFLOW_ICON;
  const progress = conductor && `${conductor.branch}: ${conductor.reason}`;
  const isFirst = !shown.has(workflow);
  shown.add(workflow);
  return {
    root,
    workflow: id,
    top: isTop ? undefined : top.id,
    id: JSON.stringify([root, "workflow", top.location.file, ...lineage.slice(1)]),
    label: asLabel(id),
    description: notes.filter(Boolean).join(" · "),
    tooltip: [location.file, progress, doc].filter(Boolean).join("\n\n"),
    icon: errors > 0 ? FAULT_ICON : icon,
    traits: [
      "workflow",
      passing < cells.length || awaitsFolding ? "unbuilt" : "built",
      ...(awaitsLanding ? ["landable"] : []),
      ...(open > 0 ? ["unvouched"] : []),
      ...(statuses.some(({ worker }) => worker) ? ["busy"] : []),
    ],
    location,
    children: isFirst ? rowsUnder(family, workflow, lineage) : [],
  };
}

/** Its own cells, which are launched as a part of the top workflow, then its sub-workflows. */
function rowsUnder(family: Family, workflow: WorkflowOutline, lineage: string[]): Row[] {
  const { root, workflows, top, status } = family;
  const statusOf = new Map(status?.cells.map((cell) => [cell.id, cell]));
  const own = new Set(workflow.ownCells);
  const cells = workflow.cells
    .filter(({ id }) => own.has(id))
    .map((cell) => ({
      root,
      workflow: top.id,
      id: JSON.stringify([root, "cell", top.location.file, ...lineage.slice(1), cell.id]),
      ...cellRow(cell, statusOf.get(cell.id)),
    }));
  const inner = workflow.subWorkflows.flatMap((id) => workflows.find((it) => it.id === id) ?? []);
  const below = new Set(inner.flatMap(({ prompts = [] }) => prompts.map(({ id }) => id)));
  const prompts = (workflow.prompts ?? [])
    .filter(({ id }) => !below.has(id))
    .map((cell) => ({
      root,
      workflow: top.id,
      id: JSON.stringify([root, "prompt", top.location.file, ...lineage.slice(1), cell.id]),
      ...promptRow(cell),
    }));
  return [
    ...cells,
    ...prompts,
    ...inner.map((one) => workflowRow(family, one, [...lineage, one.id])),
    ...scenarioRows(family, workflow, lineage),
  ];
}

function scenarioRows(
  { root, statuses }: Family,
  workflow: WorkflowOutline,
  lineage: string[],
): Row[] {
  const known = statuses.find(({ file }) => file === workflow.location.file)?.scenarios;
  return (workflow.scenarios ?? []).map(({ name, doc, location }) => {
    const { state, reason, suspects } = known?.find((it) => it.name === name) ?? {};
    const color = state && iconOf(state).color;
    return {
      root,
      workflow: workflow.id,
      scenario: name,
      // The Test Explorer's menus give only this, and `subjectOf` reads it.
      id: JSON.stringify([root, "scenario", workflow.id, name, ...lineage]),
      label: asLabel(name),
      // Its name is a sentence, which leaves a sidebar little room.
      description: state === "pending" ? "not run" : (state ?? ""),
      spoken: ["scenario", state === "passing" ? state : reason].filter(Boolean).join(" · "),
      tooltip: [name, state !== "passing" && reason, doc].filter(Boolean).join("\n\n"),
      icon: { id: "beaker", color },
      traits: ["scenario", ...(suspects?.length ? ["traced"] : [])],
      location,
    };
  });
}

/** Undefined past the depth limit, and where the tree is one workflow alone. */
function conductorAt(
  status: WorkflowStatus | undefined,
  [, ...below]: string[],
): ConductorStatus | undefined {
  const conductors = status?.conductors ?? [];
  return below.reduce(
    (above, id) =>
      conductors.find((it) => above && it.parent === above.branch && it.workflow === id),
    conductors.at(0),
  );
}

/** It leads to the first section that no cell covers. */
function specificationRow(root: string, { file, fault, sections }: Coverage): Row {
  const open = sections.filter(({ cells }) => cells.length === 0);
  const start = { line: Math.max(0, (open[0]?.line ?? 0) - 1), character: 0 };
  const covered = `${sections.length - open.length}/${sections.length} covered`;
  const gaps = open.map(({ citation }) => `No cell covers ${citation}`).join("\n");
  return {
    id: JSON.stringify([root, "specification", file]),
    root,
    label: asLabel(file),
    description: fault === undefined ? covered : asLabel(fault),
    tooltip: fault ?? (gaps || "A cell covers each section of this specification."),
    icon: fault === undefined ? { id: "book" } : FAULT_ICON,
    traits: [],
    location: fault === undefined ? { file, range: { start, end: start } } : undefined,
  };
}
