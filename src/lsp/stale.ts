// Where the saved code has fallen behind the manifests: cells that `status` calls stale, and generated
// files that `scaffold` or `bundle` would write anew.
import { join } from "node:path";
import type { Command } from "vscode-languageserver";
import type { Finding } from "../analysis/finding.js";
import type { FileReader } from "../git/committed-files.js";
import { cellsOfProject } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { errorsIn } from "../project/selection.js";
import { isUnwritten } from "../scaffold/marks.js";
import { outdatedFiles } from "../scaffold/outdated.js";
import { typesFileOf } from "../scaffold/workflow-types.js";
import { REASONS } from "../status/reasons.js";
import { isUnlanded, situationOf } from "../status/situation.js";
import { locationOf, type Location } from "../syntax/source.js";
import { readText } from "../system/text-file.js";
import type { OpenProject, StaleFile } from "./open-project.js";

const FIRST_LINE = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };

/** A finding with the extension's commands that mend it, the usual one first. */
export type StaleFinding = Finding & { readonly fixes: readonly Command[] };

/** None while the settings or a manifest have an error, since nothing can be generated then. */
export async function staleFilesIn(open: OpenProject): Promise<StaleFile[]> {
  try {
    return await staleFilesOf(open.saved());
  } catch {
    // What keeps a project from being read has a finding of its own.
    return [];
  }
}

async function staleFilesOf(saved: Project): Promise<StaleFile[]> {
  const workflows = saved.catalog.workflows();
  const read: FileReader = (file) => readText(join(saved.root, file));
  const outdated = (await outdatedFiles(saved, undefined, read, new Map())).filter(({ state }) => {
    return state === "missing" || state === "stale";
  });
  if (outdated.length === 0 || errorsIn(workflows).length > 0) return [];
  const cells = [...cellsOfProject(saved).values()];
  const written = cells.filter((cell) => !isUnwritten(cell, read(cell.files.source)));
  return outdated.flatMap(({ file, state, role }) => {
    const cell = cells.find(({ files }) => files.contract === file)?.id;
    const workflow = workflows.find(({ id }) => typesFileOf(saved, id) === file)?.id;
    const resting = cells.filter((it) => it.id === cell || it.workflows.includes(workflow ?? ""));
    const isMissing = state === "missing";
    // Nothing can call a workflow that is still to be built, and building it writes its types.
    if (isMissing && role === "types" && !resting.every((it) => written.includes(it))) return [];
    const hasCode = role === "bundle" || resting.some((it) => written.includes(it));
    return { file, isMissing, cell, workflow, hasCode };
  });
}

export function staleFindings(open: OpenProject): StaleFinding[] {
  const stale = open.cellStatuses().filter((status) => situationOf(status) === "stale");
  return [
    ...stale.flatMap(({ id }) => findingsOfCell(open, id)),
    ...open.staleFiles.flatMap((it) => {
      // Whatever mends a stale cell writes its contract file too, so the manifest gets one mark.
      const isTold = stale.some(({ id }) => id === it.cell);
      return isOnItsWay(open, it) ? [] : findingsOfFile(open, it, isTold);
    }),
  ];
}

function findingsOfCell(open: OpenProject, id: string): StaleFinding[] {
  const subject = { root: open.root, workflow: open.cells().get(id)?.workflows[0], cell: id };
  const fixes = [
    command("work", `Launch a worker on ${id}`, subject),
    command("confirm", `The code of ${id} is still right: verify it again`, subject),
  ];
  const message = `${id} is pending: ${REASONS.stale}. Launch a worker, or change the code yourself. If it is still right, confirm it.`;
  return placeOfCell(open, id).map((place) => {
    return { ...place, severity: "warning", code: "stale-cell", message, fixes };
  });
}

function findingsOfFile(open: OpenProject, stale: StaleFile, isTold: boolean): StaleFinding[] {
  const { file, isMissing, cell, workflow, hasCode } = stale;
  const name = cell === undefined && workflow === undefined ? "bundle" : "scaffold";
  const title = name === "bundle" ? "Write the bundle again" : "Scaffold the generated files";
  const message = `${file} ${isMissing ? "is missing" : "is not up to date"}: run "mycelium ${name}".`;
  const ofWorkflow = open.project?.catalog.workflowNamed(workflow ?? "")?.span;
  const places = [
    ...(cell !== undefined && !isTold ? placeOfCell(open, cell) : []),
    ...(ofWorkflow ? [locationOf(ofWorkflow)] : []),
    ...(isMissing || !hasCode ? [] : [{ file, range: FIRST_LINE }]),
  ];
  const top = workflow ?? open.cells().get(cell ?? "")?.workflows[0];
  const fixes = [command(name, title, { root: open.root, workflow: top })];
  const severity = hasCode ? "warning" : "info";
  return places.map((place) => ({ ...place, severity, code: "stale-file", message, fixes }));
}

/** Work that is under way, or waits to be landed, brings its generated files along. */
function isOnItsWay(open: OpenProject, { cell, workflow }: StaleFile): boolean {
  return open.cellStatuses().some((status) => {
    if (status.state !== "working" && !isUnlanded(status)) return false;
    if (cell !== undefined) return status.id === cell;
    return workflow === undefined || open.cells().get(status.id)?.workflows.includes(workflow);
  });
}

/** In the text as it is now, which may be unsaved. */
function placeOfCell(open: OpenProject, id: string): Location[] {
  const span = open.cells().get(id)?.contracts[0].step.cell.span;
  return span ? [locationOf(span)] : [];
}

function command(name: string, title: string, subject: object): Command {
  return { title, command: `mycelium.${name}`, arguments: [subject] };
}
