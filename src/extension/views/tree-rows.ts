import * as vscode from "vscode";
import type { CellOutline, ProjectOutline, WorkflowOutline } from "../../lsp/protocol.js";
import { REASONS } from "../../status/reasons.js";
import type {
  CellState,
  CellStatus,
  ConductorStatus,
  WorkflowStatus,
} from "../../status/status-shape.js";
import { describeVouching, openPointsIn, shareOf } from "../../status/vouching-words.js";
import type { Location } from "../../syntax/source.js";
import { counted } from "../../syntax/words.js";
import { isWaiting, type Projects } from "../projects.js";
import { asLabel } from "../text.js";

/** One row of the tree, as plain data. A menu hands it to a command, as that command's subject. */
export interface Row {
  id: string;
  root: string;
  workflow?: string;
  /** On a sub-workflow's row: the workflow at the top of its tree. */
  top?: string;
  cell?: string;
  scenario?: string;
  label: string;
  description: string;
  /** For a screen reader, where the icon says more than the description. */
  spoken?: string;
  tooltip: string;
  icon: Icon;
  /** Words that the menus in package.json look for. */
  traits: string[];
  location?: Location;
  children?: Row[];
}

export interface Icon {
  id: string;
  color?: string;
}

export const STATE_ICONS: Record<CellState, Icon> = {
  pending: { id: "circle-large-outline" },
  working: { id: "loading~spin", color: "charts.blue" },
  passing: { id: "pass-filled", color: "testing.iconPassed" },
  failing: { id: "error", color: "testing.iconFailed" },
};
const WORKFLOW_ICON = { id: "type-hierarchy-sub" };
const WAITING_ICON = { id: "account", color: "charts.blue" };
const ASKING_ICON = { id: "question", color: "charts.yellow" };
const HELD_ICON = { id: "eye", color: "charts.blue" };
const FAULT_ICON = { id: "warning", color: "list.errorForeground" };

/** Code that is there already needs something other than a first worker. */
const PENDING_NOTES = new Map<string, string>([
  [REASONS.unverified, "not tested yet"],
  [REASONS.stale, "contract changed"],
]);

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
  const icon = conductor && !isTop ? STATE_ICONS[conductor.state] : WORKFLOW_ICON;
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
    const color = state && STATE_ICONS[state].color;
    return {
      root,
      workflow: workflow.id,
      scenario: name,
      // The Test Explorer's menus give only this, and `subjectOf` reads it.
      id: JSON.stringify([root, "scenario", workflow.id, name, ...lineage]),
      label: asLabel(name),
      description: ["scenario", state === "passing" ? state : reason && asLabel(reason)]
        .filter(Boolean)
        .join(" · "),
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

function promptRow({ id, doc, location }: CellOutline): Omit<Row, "id" | "root"> {
  const tooltip = [`${id} has a prompt, and needs no worker.`, doc].filter(Boolean).join("\n\n");
  const icon = { id: "comment" };
  return { label: asLabel(id), description: "prompt", tooltip, icon, traits: [], location };
}

function cellRow(cell: CellOutline, status: CellStatus | undefined): Omit<Row, "id" | "root"> {
  const row = { cell: cell.id, label: asLabel(cell.id), location: cell.location };
  if (!status) {
    const icon = { id: "circle-small" };
    return { ...row, description: "", tooltip: cell.doc || cell.id, icon, traits: ["cell"] };
  }
  const { state, reason, failure, warnings = [] } = status;
  const vouching = describeVouching(status);
  const unvouched = status.evidence?.open ? ["unvouched"] : [];
  const said = [vouching, failure?.detail, ...warnings.map((warning) => `Warning: ${warning}`)];
  if (status.awaitsApproval) {
    const tooltip = [`${cell.id}: ${reason}`, ...said].filter(Boolean).join("\n\n");
    return {
      ...row,
      description: "to review",
      tooltip,
      icon: HELD_ICON,
      traits: ["cell", "held", ...unvouched],
    };
  }
  if (status.question !== undefined) {
    const [tooltip, traits] = [`${cell.id}: ${reason}`, ["cell", "asking", state]];
    return { ...row, description: "has a question", tooltip, icon: ASKING_ICON, traits };
  }
  return {
    ...row,
    description: [describeState(status), warnings.length > 0 && counted(warnings.length, "warning")]
      .filter(Boolean)
      .join(", "),
    tooltip: [`${cell.id} is ${state}: ${reason}`, ...said, cell.doc].filter(Boolean).join("\n\n"),
    spoken: status.evidence && [state, vouching, ...warnings].join(", "),
    icon: isWaiting(status) ? WAITING_ICON : STATE_ICONS[state],
    traits: [
      "cell",
      isWaiting(status) ? "waiting" : state,
      ...(status.awaitsLanding || status.awaitsFolding ? ["unlanded"] : []),
      ...unvouched,
    ],
  };
}

/** A sidebar is narrow. Where the reason is no news, or is long, the tooltip has it. */
function describeState(status: CellStatus): string {
  const { state, reason, history, evidence } = status;
  if (isWaiting(status)) return "yours to write";
  if (status.waitsFor) return `waits for ${asLabel(status.waitsFor)}`;
  if (state === "failing" && history) return "at an impasse";
  const share = evidence && shareOf(evidence);
  // The icon says that it passes.
  if (share) return evidence.open > 0 ? `${share} · ${evidence.open} open` : `${share} vouched for`;
  const isNews = state === "working" || state === "failing";
  const news = isNews ? asLabel(reason) : PENDING_NOTES.get(reason);
  return news ? `${state} · ${news}` : state;
}
