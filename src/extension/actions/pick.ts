import { basename } from "node:path";
import type * as vscode from "vscode";
import type { ProjectOutline } from "../../lsp/protocol.js";
import { situationOf, SITUATIONS } from "../../status/situation.js";
import { running } from "../notify.js";
import { distinctCells, type PlacedCell } from "../projects.js";
import { asLabel } from "../text.js";
import { endWith, type Editor } from "./action.js";
import { askToPick } from "./ask.js";
import type { Subject, Target } from "./subject.js";

export type TargetKind = "project" | "workflow" | "cell";

type Choice<Value> = vscode.QuickPickItem & { value: Value };

/** The subject, where it says enough for one of these kinds; else what the user picks. */
export async function pickTarget(
  editor: Editor,
  subject: Subject,
  title: string,
  kinds: TargetKind[],
): Promise<Target> {
  const { root, workflows } = await pickProject(editor, subject, title);
  if (subject.cell !== undefined && kinds.includes("cell")) return { ...subject, root };
  if (subject.workflow !== undefined && kinds.includes("workflow")) {
    return { root, workflow: subject.workflow };
  }
  if (subject.root !== undefined && kinds.includes("project")) return { root };

  const choicesOf: Record<TargetKind, Choice<Target>[]> = {
    project: [{ label: "$(root-folder) All workflows", value: { root } }],
    workflow: workflows.map(({ id, location }) => ({
      label: `$(type-hierarchy-sub) ${asLabel(id)}`,
      description: asLabel(location.file),
      value: { root, workflow: id },
    })),
    cell: cellChoices(editor, { root, workflows }),
  };
  // The whole project is no second choice beside its one workflow.
  if (workflows.length === 1 && kinds.includes("workflow")) choicesOf.project = [];
  const choices = kinds.flatMap((kind) => choicesOf[kind]);
  const nouns = kinds.filter((kind) => kind !== "project").join(" or ");
  return pickOne(choices, title, `Which ${nouns}?`, `This project has no ${nouns} yet.`);
}

/** One of these cells: the subject, the only one, or the user's pick. */
export async function pickAmong(
  cells: PlacedCell[],
  subject: Subject,
  title: string,
  ifNone: string,
): Promise<PlacedCell> {
  const choices = distinctCells(cells)
    .filter(({ root, id }) => root === (subject.root ?? root) && id === (subject.cell ?? id))
    .map((cell) => ({
      label: asLabel(cell.id),
      description: asLabel(`${cell.workflow} · ${basename(cell.root)}`),
      value: cell,
    }));
  return pickOne(choices, title, "Which cell?", ifNone);
}

export function pickHeld(
  { projects }: Editor,
  subject: Subject,
  title: string,
): Promise<PlacedCell> {
  const held = projects.cells().filter(({ awaitsApproval }) => awaitsApproval);
  return pickAmong(held, subject, title, "No cell is waiting for your approval.");
}

/** Cells that do not pass come first, since most actions are for them. */
function cellChoices({ projects }: Editor, { root, workflows }: ProjectOutline): Choice<Target>[] {
  const choices = workflows.flatMap(({ id: workflow, location, cells }) => {
    const statuses = projects.cellsIn(root, location.file);
    const situations = new Map(statuses.map((status) => [status.id, situationOf(status)]));
    return cells.map(({ id }) => {
      const situation = situations.get(id);
      const { icon = "circle-small", words } = situation ? SITUATIONS[situation] : {};
      return {
        label: `$(${icon}) ${asLabel(id)}`,
        description: [words, asLabel(workflow)].filter(Boolean).join(" · "),
        value: { root, workflow, cell: id },
        passes: situation === "passing",
      };
    });
  });
  return choices.sort((a, b) => Number(a.passes) - Number(b.passes));
}

async function pickProject(
  { projects }: Editor,
  subject: Subject,
  title: string,
): Promise<ProjectOutline> {
  await projects.refresh();
  const choices = (projects.outlines ?? [])
    .filter(({ root }) => root === (subject.root ?? root))
    .map((outline) => {
      const { root } = outline;
      return { label: asLabel(projects.nameOf(root)), description: asLabel(root), value: outline };
    });
  return pickOne(choices, title, "Which project?", "There is no Mycelium project here yet.", {
    "Set Up This Folder": running("mycelium.init"),
  });
}

/** A question with one possible answer is not asked. */
export async function pickOne<Value>(
  choices: Choice<Value>[],
  title: string,
  placeHolder: string,
  ifNone: string,
  remedies?: Record<string, () => unknown>,
): Promise<Value> {
  const [first, second] = choices;
  if (!first) endWith("info", ifNone, remedies);
  if (!second) return first.value;
  return (await askToPick(choices, { title, placeHolder })).value;
}
