import type { CodeLens, Command, Location } from "vscode-languageserver";
import { helpersOf } from "../manifest/helpers.js";
import { promptCellsOf } from "../project/cells.js";
import { situationOf, SITUATIONS, type Situation } from "../status/situation.js";
import { entriesOf, fieldOf } from "../syntax/form.js";
import { positionAt, type Span } from "../syntax/source.js";
import { withoutIcons } from "../syntax/words.js";
import type { OpenFile } from "./cursor.js";
import { declarationsOfCell } from "./definition.js";
import { cellsOwning, codeOf, idBeside } from "./ids.js";
import { rangeOf, TOP } from "./places.js";
import { MOST_DECORATED_CELLS, OPEN_COMMAND } from "./protocol.js";
import { nameSlotsIn } from "./slots.js";

const ACTIONS = { scaffold: "Scaffold", brief: "Brief", work: "Launch", test: "Test" };

/** The actions on a cell that waits for a decision. */
const DECISIONS: Partial<Record<Situation, Record<string, string>>> = {
  held: { changes: "Show Changes", approve: "Approve", reject: "Reject" },
  stale: { ...ACTIONS, confirm: "Confirm" },
};

interface PlacedId {
  readonly name: string;
  readonly id: string;
  readonly span: Span;
}

/** `hasCommands` is true for the extension. Another editor gets the lenses that open a file. */
export function lensesIn(file: OpenFile, hasCommands: boolean): CodeLens[] {
  const { kind, root } = file.project.catalog.documentIn(file.file) ?? {};
  // A workflow outside the project's folders is checked, but no command knows of it.
  const isStray = kind === "workflows" && !file.project.catalog.manifests().includes(file.file);
  if (!kind || isStray) return [];
  // Counting the rows of :cells spares a large manifest the walk through all of its forms.
  if (entriesOf(fieldOf(root, "cells")).length > MOST_DECORATED_CELLS) return [];
  const cells = cellsIn(file);
  if (cells.length > MOST_DECORATED_CELLS) return [];
  const lines = cells.map(({ span }) => positionAt(span.source, span.start).line);
  const workflows = workflowsById(file);
  const prompted = new Set(
    file.project.catalog
      .workflows()
      .flatMap(promptCellsOf)
      .map(({ id }) => id),
  );
  return cells.flatMap(({ name, id, span }, at) => {
    const workflow =
      kind === "workflows"
        ? file.project.catalog.documentIn(file.file)?.id.name
        : workflows.get(id);
    if (workflow === undefined || prompted.has(id)) return [];
    const commands = hasCommands ? actionsOn(file, id, workflow) : filesOf(file, id);
    const sharesLine = lines[at] === lines[at - 1] || lines[at] === lines[at + 1];
    const range = rangeOf(span);
    return commands.map((command, index) => {
      const title =
        sharesLine && index === 0 ? `${withoutIcons(name)}:\u00a0${command.title}` : command.title;
      return { range, command: { ...command, title } };
    });
  });
}

/** Above a cell's code or test: the ways to its manifest and to its other file. */
export function lensesInCode(file: OpenFile): CodeLens[] {
  return cellsOwning(file).flatMap((cell) => {
    const manifest = declarationsOfCell(file, cell.id)
      .slice(0, 1)
      .map(opening(`Cell ${withoutIcons(cell.id)}`));
    const isOwn = ({ title }: Command): boolean =>
      file.file === (title === "Code" ? cell.files.source : cell.files.test);
    const others = filesOf(file, cell.id).filter((command) => !isOwn(command));
    const [code] = file.file === cell.files.source ? codeOf(file, cell.id, "source") : [];
    return [...manifest, ...others].map((command) => ({ range: code?.range ?? TOP, command }));
  });
}

/** From the text and not the workflow, so that the lines do not jump while a cell is half-typed. */
function cellsIn({ project: { catalog }, file }: OpenFile): PlacedId[] {
  return nameSlotsIn(catalog.documentIn(file)).flatMap((slot) => {
    const isContract = slot.role === "id" && !slot.graph;
    const id = isContract ? slot.name : slot.role === "declaration" && idBeside(slot);
    const isCell = id && (catalog.definitionsOf(id).length > 0 || !catalog.workflowsWithId(id)[0]);
    return isCell ? { name: slot.name, id, span: slot.form } : [];
  });
}

/** For each cell, a workflow that runs it. */
function workflowsById({ open }: OpenFile): Map<string, string> {
  const pairs = open.analyze().workflows.flatMap(({ workflow }) => {
    const steps = [...workflow.steps.values()];
    const cells = steps.flatMap((step) => (step.kind === "cell" ? step.cell : []));
    return [...cells, ...helpersOf(workflow)].map(({ id }) => [id, workflow.id] as const);
  });
  return new Map(pairs.reverse());
}

function actionsOn({ open }: OpenFile, cell: string, workflow: string): Command[] {
  const command = (name: string, title: string, tooltip?: string): Command => {
    const subject = { root: open.root, workflow, cell };
    return { title, tooltip, command: `mycelium.${name}`, arguments: [subject] };
  };
  const commandsOf = (actions: Record<string, string>): Command[] =>
    Object.entries(actions).map(([name, title]) => command(name, title));
  const status = open.statusOf(cell);
  if (!status) return commandsOf(ACTIONS);
  const situation = situationOf(status);
  const { icon, words } = SITUATIONS[situation];
  const opens = status.worker && situation !== "waiting" ? "showTerminal" : "openCode";
  return [
    // The editor drops a plain space after an icon.
    command(opens, `$(${icon})\u00a0${words}`, status.reason),
    ...commandsOf(DECISIONS[situation] ?? ACTIONS),
  ];
}

function filesOf(file: OpenFile, id: string): Command[] {
  return [
    ...codeOf(file, id, "source").map(opening("Code")),
    ...codeOf(file, id, "test").map(opening("Test file")),
  ];
}

function opening(title: string): (location: Location) => Command {
  return (location) => ({ title, command: OPEN_COMMAND, arguments: [location] });
}
