import type { PlayedRun } from "../../gate/scenarios/protocol.js";
import { runsFileOf } from "../../gate/scenarios/runs-file.js";
import type { ScenarioStatus } from "../../status/status-shape.js";
import { tryParseJson } from "../../syntax/json/try-parse.js";
import { readText } from "../../system/text-file.js";
import { asLabel } from "../text.js";
import { endWith, type Editor } from "./action.js";
import { askToPick } from "./ask.js";
import { handOver } from "./launch.js";
import { commandNamed, perform, stopAtErrors } from "./perform.js";
import type { Subject } from "./subject.js";

type Placed = ScenarioStatus & { root: string; workflow: string };

/** Runs it first, unless its last result still holds. */
export async function showScenario(editor: Editor, subject: Subject): Promise<void> {
  const title = "Show a Scenario on the Graph";
  const { root, workflow, name, state } = await pickScenario(
    editor,
    subject,
    title,
    () => true,
    "There is no scenario yet.",
  );
  if (state === "pending" || playedRuns(root, workflow, name).length === 0) {
    stopAtErrors(
      await perform(editor, commandNamed("test"), root, { target: workflow, scenario: name }),
    );
  }
  const runs = playedRuns(root, workflow, name);
  const choices = runs.map((run, at) => {
    return { label: `${at + 1}. ${asLabel(run.workflow)}`, description: run.status, run };
  });
  const [only] = choices;
  if (!only) endWith("warning", "This scenario did not come to run. Test it to see why.");
  const { run } =
    choices.length > 1
      ? await askToPick(choices, { title, placeHolder: "Which of its runs?" })
      : only;
  editor.graph.showRun(root, run.workflow, run);
  await editor.graph.focus();
}

export function playedRuns(root: string, workflow: string, name: string): PlayedRun[] {
  return (tryParseJson(readText(runsFileOf(root, workflow, name)) ?? "") ?? []) as PlayedRun[];
}

export async function handOverScenario(editor: Editor, subject: Subject): Promise<void> {
  const title = "Hand a Scenario's Cells to Workers";
  const isTraced = ({ suspects = [] }: Placed): boolean => suspects.length > 0;
  const ifNone = "No scenario is known to fail by a cell's doing. Run the tests first.";
  await editor.projects.refresh();
  const {
    root,
    name,
    suspects = [],
  } = await pickScenario(editor, subject, title, isTraced, ifNone);
  const workflow = suspects[0]?.workflow ?? "";
  const ids = suspects.filter((it) => it.workflow === workflow).map(({ id }) => id);
  const inTurn = {
    label: "Each in turn, until it passes",
    detail: asLabel(ids.join(", ")),
    workflow,
    targets: ids,
  };
  const choices = [
    ...(ids.length > 1 ? [inTurn] : []),
    ...suspects.map(({ id, workflow, calls: [call] }) => {
      return {
        label: asLabel(id),
        detail: call && asLabel(`gave ${call.gave}`),
        workflow,
        targets: [id],
      };
    }),
  ];
  const picked = await askToPick(choices, {
    title,
    placeHolder: "These cells made the wrong result, from the last back",
  });
  const { targets } = picked;
  await handOver(
    editor,
    { root, id: targets[0] ?? "", workflow: picked.workflow },
    { targets, scenario: name },
  );
}

async function pickScenario(
  { projects }: Editor,
  subject: Subject,
  title: string,
  isWanted: (scenario: Placed) => boolean,
  ifNone: string,
): Promise<Placed> {
  const all = (projects.outlines ?? []).flatMap(({ root }) =>
    (projects.statusOf(root)?.workflows ?? []).flatMap(({ id: workflow, scenarios = [] }) =>
      scenarios.map((scenario) => ({ ...scenario, root, workflow })),
    ),
  );
  const { root, workflow, scenario } = subject;
  const meant = all.filter(
    (it) =>
      it.root === (root ?? it.root) &&
      it.workflow === (workflow ?? it.workflow) &&
      it.name === (scenario ?? it.name) &&
      isWanted(it),
  );
  const [first, second] = meant;
  if (!first) endWith("info", ifNone);
  if (!second) return first;
  const choices = meant.map((it) => ({
    label: asLabel(it.name),
    description: asLabel(it.workflow),
    it,
  }));
  return (await askToPick(choices, { title, placeHolder: "Which scenario?" })).it;
}
