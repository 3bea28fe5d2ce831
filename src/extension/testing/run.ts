import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { test } from "../../commands/test.js";
import { accountOf, describeScenario } from "../../gate/scenarios/words.js";
import { describeVerdict } from "../../gate/verdict.js";
import type { Failure } from "../../journal/events.js";
import type { ScenarioReport } from "../../journal/scenarios.js";
import { isUnlanded } from "../../status/situation.js";
import { withoutControls } from "../../syntax/words.js";
import type { Editor } from "../actions/action.js";
import { commandNamed } from "../actions/perform.js";
import { playedRuns } from "../actions/scenarios.js";
import type { Row } from "../views/row.js";
import { filesNamedIn, firstPlaceIn } from "./place.js";

const RESTRICTED = "Tests are off in Restricted Mode, since they would run this workspace's code.";
const UNLANDED = "Its verified code is not on your branch yet: land it first.";
const HELD = "Its verified code waits for your approval, and is not on your branch yet.";

export interface Explorer {
  readonly editor: Editor;
  readonly controller: vscode.TestController;
  readonly rowOf: (item: vscode.TestItem) => Row | undefined;
}

/** Runs `mycelium test` for each workflow or cell that was asked for, and marks the results. */
export async function runTests(
  explorer: Explorer,
  request: vscode.TestRunRequest,
  token: vscode.CancellationToken,
): Promise<void> {
  const { controller, rowOf, editor } = explorer;
  const excluded = new Set(request.exclude);
  const holdsExcluded = (item: vscode.TestItem): boolean =>
    excluded.has(item) || itemsIn(item.children).some(holdsExcluded);
  const targetsIn = (item: vscode.TestItem): vscode.TestItem[] => {
    if (excluded.has(item)) return [];
    const children = itemsIn(item.children);
    const isWhole = rowOf(item)?.workflow !== undefined && !children.some(holdsExcluded);
    return isWhole ? [item] : children.flatMap(targetsIn);
  };
  const targets = (request.include ?? itemsIn(controller.items)).flatMap(targetsIn);
  const run = controller.createTestRun(request);
  const stop = new AbortController();
  for (const one of [token, run.token]) one.onCancellationRequested(() => stop.abort());
  try {
    for (const item of targets.flatMap(cellsOf)) run.enqueued(item);
    for (const target of targets) {
      if (!stop.signal.aborted) await runTarget(explorer, run, target, stop.signal);
    }
  } finally {
    run.end();
  }
  await editor.projects.refresh();
}

async function runTarget(
  explorer: Explorer,
  run: vscode.TestRun,
  target: vscode.TestItem,
  signal: AbortSignal,
): Promise<void> {
  const { editor, rowOf } = explorer;
  const row = rowOf(target);
  if (!row) return;
  const { root } = row;
  const items = cellsOf(target);
  if (!vscode.workspace.isTrusted) {
    run.errored(target, new vscode.TestMessage(RESTRICTED));
    return;
  }

  for (const item of items) run.started(item);
  const input = { target: row.cell ?? row.workflow, scenario: row.scenario };
  const following = followPasses(explorer, run, root, items);
  const result = await editor.cli.run(commandNamed("test"), input, { cwd: root, signal });
  following.dispose();
  if (signal.aborted) return;
  const fault = result.error ?? result.findings.find(({ severity }) => severity === "error");
  if (fault) {
    for (const item of items) if (item !== target) run.skipped(item);
    run.errored(target, new vscode.TestMessage(fault.message));
    return;
  }

  const data = test.data.parse(result.data);
  run.appendOutput(`${withoutControls(test.describe(data))}\n`.replaceAll("\n", "\r\n"));
  const statuses = editor.projects.cells().filter((cell) => cell.root === root);
  for (const item of items) {
    const verdict = data.cells.find(({ id }) => id === rowOf(item)?.cell);
    const status = statuses.find(({ id }) => id === verdict?.id);
    if (rowOf(item)?.scenario !== undefined) markScenario(explorer, run, item, data.scenarios);
    else if (!verdict) run.skipped(item);
    else if (!verdict.failure) run.passed(item);
    else if (status && isUnlanded(status))
      run.errored(item, new vscode.TestMessage(status.awaitsApproval ? HELD : UNLANDED));
    else {
      const { source, test } = status?.files ?? {};
      const files = ["teeth", "skipped"].includes(verdict.failure.check) ? [test] : [source, test];
      run.failed(item, messageOf(verdict.failure, root, files, item));
    }
  }
  for (const { failure, file } of data.integrations) {
    if (failure) run.failed(target, messageOf(failure, root, [file], target));
  }
  const last =
    row.scenario === undefined
      ? undefined
      : playedRuns(root, row.workflow ?? "", row.scenario).at(-1);
  if (last) editor.graph.showRun(root, last.workflow, last);
}

function markScenario(
  { rowOf }: Explorer,
  run: vscode.TestRun,
  item: vscode.TestItem,
  reports: readonly ScenarioReport[],
): void {
  const { root = "", workflow, scenario } = rowOf(item) ?? {};
  const report = reports.find((it) => it.workflow === workflow && it.name === scenario);
  if (!report) run.skipped(item);
  else if (report.state === "passing") run.passed(item);
  else if (report.state === "failing") run.failed(item, messageOfScenario(report, root));
  else {
    run.appendOutput(`${withoutControls(describeScenario(report))}\r\n`, undefined, item);
    run.skipped(item);
  }
}

function messageOfScenario(report: ScenarioReport, root: string): vscode.TestMessage {
  const message = new vscode.TestMessage(accountOf(report));
  const at = new vscode.Position(report.line - 1, 0);
  message.location = new vscode.Location(vscode.Uri.file(join(root, report.file)), at);
  // package.json puts the button that hands its cells to workers on such a message.
  if (report.suspects?.length) message.contextValue = "mycelium.traced";
  return message;
}

/** The command answers only at its end. A cell that comes to pass meanwhile is marked at once. */
function followPasses(
  { editor: { projects }, rowOf }: Explorer,
  run: vscode.TestRun,
  root: string,
  items: vscode.TestItem[],
): vscode.Disposable {
  const passing = (): Set<string | undefined> => {
    const cells = projects.cells().filter((cell) => cell.root === root && cell.state === "passing");
    return new Set(cells.filter((cell) => !isUnlanded(cell)).map(({ id }) => id));
  };
  let known = passing();
  return projects.onDidChange(() => {
    const now = passing();
    for (const item of items) {
      const cell = rowOf(item)?.cell;
      if (now.has(cell) && !known.has(cell)) run.passed(item);
    }
    known = now;
  });
}

/** At the line that the failure names, else atop the first file, else in the manifest. */
function messageOf(
  failure: Failure,
  root: string,
  files: (string | undefined)[],
  { uri, range }: vscode.TestItem,
): vscode.TestMessage {
  const message = new vscode.TestMessage(describeVerdict({ failure, warnings: [] }));
  const present = files.flatMap((file) => (file && existsSync(join(root, file)) ? file : []));
  const output = `${failure.detail ?? ""}\n${failure.summary}`;
  // A syntax error may be in a file that the cell imports.
  const others = filesNamedIn(output).filter((file) => existsSync(join(root, file)));
  const place = firstPlaceIn(output, present) ?? firstPlaceIn(output, others);
  const { file, line } = place ?? { file: present[0], line: 0 };
  if (file !== undefined) {
    const at = new vscode.Position(line, 0);
    message.location = new vscode.Location(vscode.Uri.file(join(root, file)), at);
  } else if (uri && range) message.location = new vscode.Location(uri, range);
  return message;
}

/** Those of its sub-workflows too. */
function cellsOf(item: vscode.TestItem): vscode.TestItem[] {
  return item.children.size > 0 ? itemsIn(item.children).flatMap(cellsOf) : [item];
}

function itemsIn(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return [...collection].map(([, item]) => item);
}
