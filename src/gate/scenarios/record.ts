// What is kept of a scenario: its result in the journal, and its runs in a scratch file for the graph.
import { join } from "node:path";
import type { FileReader } from "../../git/committed-files.js";
import type { EventOf } from "../../journal/events.js";
import type { Journal } from "../../journal/journal.js";
import type { ScenarioReport } from "../../journal/scenarios.js";
import { cellsOfProject } from "../../project/cells.js";
import { fileIn } from "../../project/project.js";
import { digestOfScenario, type ProjectScenario } from "../../project/scenarios.js";
import { withImports } from "../../project/source/dependencies.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { readText, replaceText } from "../../system/text-file.js";
import type { Checkout } from "../checkout.js";
import { codeDigestOf, sharedDigestOf, sharedFilesOf } from "../verification.js";
import type { Played } from "./protocol.js";
import { runsFileOf } from "./runs-file.js";

export function remember(
  journal: Journal,
  { folder, around: { project } }: Checkout,
  scenario: ProjectScenario,
  report: ScenarioReport,
  { reached, runs }: Played,
): void {
  const { workflow, name, message } = report;
  const suspects = report.suspects?.map(({ id }) => id);
  const titled = runs.map((run, at) => ({
    ...run,
    scenario: at === report.run ? { name, fault: message, suspects } : { name },
  }));
  replaceText(runsFileOf(project.root, workflow, name), JSON.stringify(titled));
  const read: FileReader = (file) => readText(join(folder, file));
  const known = cellsOfProject(project);
  const cells = reached.flatMap((id) => known.get(id) ?? []);
  const ofCells = new Set(
    [...known.values()].flatMap(({ files }) => [files.source, files.contract]),
  );
  const { fakes, resources } = project.settings.paths;
  const roots = cells.flatMap((cell) => [
    cell.files.source,
    ...sharedFilesOf(cell, project.settings),
  ]);
  const paths = [...new Set([fakes, resources, ...roots])].map((file) => join(folder, file));
  const sharedFiles = withImports(paths, { read: readText, withTypes: false })
    .map((path) => fileIn(folder, path))
    .filter((file) => !ofCells.has(file));
  const event: Omit<EventOf<"played">, "at"> = {
    type: "played",
    report,
    digest: digestOfScenario(scenario),
    code: cells.map((cell) => [cell.id, codeDigestOf(cell, read)]),
    sharedFiles,
    shared: sharedDigestOf({ sharedFiles }, read),
  };
  const last = journal.read().playsOf(workflow, name).at(-1);
  const plain = (it: object): unknown => JSON.parse(JSON.stringify({ ...it, at: undefined }));
  if (!last || !jsonEquals(plain(last), plain(event))) journal.append(event);
}
