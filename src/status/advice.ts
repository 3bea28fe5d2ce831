import { adviceOnScenarios } from "../gate/scenarios/words.js";
import { gistOf, pressingFirst } from "../journal/message-words.js";
import { counted } from "../syntax/words.js";
import type { NextStep } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { REASONS } from "./reasons.js";
import type { CellStatus, Status } from "./status-shape.js";
import { openPointsIn } from "./vouching-words.js";

export const GIT_INIT = { command: "git init", why: "workers need branches" };
export const FIRST_COMMIT = {
  command: 'git add -A && git commit -m "Start"',
  why: "work starts from a commit",
};

export function adviceOnDone(cell: string): NextStep {
  return { command: `mycelium done ${idWord(cell)}`, why: "sends your work to the gate" };
}

/** One line for each manifest in which the checker finds something to warn of. */
export function warningsOn({ workflows }: Status): string[] {
  return workflows
    .filter(({ warnings }) => warnings > 0)
    .map(
      ({ file, warnings }) => `"mycelium check" has ${counted(warnings, "warning")} on ${file}.`,
    );
}

/** The best thing to do next, with the reason. Nothing, while workers are at it. */
export function adviceOn(status: Status): NextStep[] {
  const { inbox = [], workflows } = status;
  const isBroken = workflows.some(({ errors }) => errors > 0);
  const question = inbox.find(({ kind }) => kind === "question");
  // A worker stands still for a question. Nothing does for a proposal or a note.
  if (question) return adviceOnMessages([question]);
  const why = `has ${counted(inbox.length, "message")} for you`;
  return [
    ...adviceOnWork(status),
    ...adviceOnImpasse(status),
    ...adviceOnOpenPoints(isBroken ? [] : workflows.flatMap(({ cells }) => cells)),
    ...(inbox.length > 0 ? [{ command: "mycelium inbox", why }] : []),
  ];
}

/** How to answer the most pressing of these open messages. */
export function adviceOnMessages(open: NonNullable<Status["inbox"]>): NextStep[] {
  const [message] = pressingFirst(open);
  if (!message) return [];
  const { id, kind, from, cell = from } = message;
  const command = `mycelium answer ${idWord(id)}`;
  if (kind === "note") return [{ command, why: "marks the note as read" }];
  if (kind === "question") {
    return [{ command: `${command} TEXT`, why: `${cell} asks: ${gistOf(message)}` }];
  }
  return [
    { command: `${command} --accept`, why: "carries the proposal out, if a person agrees" },
    { command: `${command} --decline`, why: "drops it" },
  ];
}

/** They stop nothing, so this never comes first. */
export function adviceOnOpenPoints(
  cells: readonly Pick<CellStatus, "id" | "evidence">[],
): NextStep[] {
  const count = openPointsIn(cells);
  const why = `asks about ${counted(count, "open point")} that nobody has vouched for`;
  return count > 0 ? [{ command: "mycelium evidence", why }] : [];
}

/** Whatever else is left to do, since no further worker is likely to get past this. */
function adviceOnImpasse({ workflows }: Status): NextStep[] {
  const stuck = workflows.flatMap(({ cells }) => cells).find(({ history }) => history);
  const why = "proposes a clearer contract, or a split";
  return stuck ? [{ command: `mycelium design --cell ${idWord(stuck.id)}`, why }] : [];
}

function adviceOnWork({ workflows, totals, checkout }: Status): NextStep[] {
  if (workflows.length === 0) {
    return [
      {
        command: "mycelium help manifests",
        why: "the project has no workflow yet: this says how to write one",
      },
      { command: "mycelium init", why: "writes a first one for you" },
    ];
  }
  const broken = workflows.find(({ errors }) => errors > 0);
  if (broken) return [{ command: "mycelium check", why: `${broken.file} has errors` }];

  const tops = workflows.filter(({ isPart }) => !isPart);
  const cells = tops.flatMap(({ id, cells }) =>
    cells.map((cell) => ({ ...cell, host: idWord(id) })),
  );
  const waiting = cells.find(({ worker }) => worker?.phase === "waiting");
  if (waiting) return [adviceOnDone(waiting.id)];
  if (cells.some(({ worker }) => worker?.phase === "paused")) {
    return [{ command: "mycelium unpause", why: "lets the paused workers start" }];
  }
  const held = cells.find(({ awaitsApproval }) => awaitsApproval);
  if (held) {
    return [
      { command: `mycelium changes ${idWord(held.id)}`, why: "shows the work that waits for you" },
      { command: `mycelium approve ${idWord(held.id)}`, why: "merges it" },
    ];
  }
  if (cells.some(({ reason }) => reason === REASONS.unverified)) {
    return [{ command: "mycelium test", why: "some cells have code that is not verified yet" }];
  }
  const left = cells.filter(
    ({ state, waitsFor }) => !waitsFor && (state === "pending" || state === "failing"),
  );
  const [unbuilt] = left;
  if (unbuilt && left.every(({ history }) => history)) {
    const id = idWord(unbuilt.id);
    return [
      { command: `mycelium logs ${id}`, why: "shows what its workers did" },
      { command: `mycelium retry ${id} --note TEXT`, why: "tries again, with a word from you" },
    ];
  }
  if (unbuilt) {
    const flag = checkout === "uncommitted" ? " --commit" : "";
    return [
      ...(checkout === "no-repository" ? [GIT_INIT] : []),
      ...(checkout === "no-repository" || checkout === "no-commit" ? [FIRST_COMMIT] : []),
      {
        command: `mycelium work ${unbuilt.host}${flag}`,
        why: "builds each cell that does not pass yet",
      },
    ];
  }
  if (totals.working > 0) return [];
  const scenarios = workflows.flatMap((it) => it.scenarios ?? []);
  const handOver = adviceOnScenarios(scenarios);
  if (handOver.length > 0) return handOver;
  const unfolded = cells.find(({ awaitsFolding }) => awaitsFolding);
  if (unfolded) {
    const why = "tests each sub-workflow as a whole, and folds it into its parent";
    return [{ command: `mycelium work ${unfolded.host}`, why }];
  }
  const unlanded = cells.find(({ awaitsLanding }) => awaitsLanding);
  if (unlanded) {
    return [
      {
        command: `mycelium land ${unlanded.host}`,
        why: "brings the verified cells to your branch",
      },
    ];
  }
  if (scenarios.some(({ state }) => state !== "passing")) {
    return [{ command: "mycelium test", why: "runs the scenarios, of which some do not pass yet" }];
  }
  if (workflows.some(({ isServable }) => isServable)) {
    return [{ command: "mycelium serve", why: "every cell passes, and there are triggers" }];
  }
  const runnable = workflows.filter(({ cells, prompts }) => cells.length + prompts.length > 0);
  return runnable.slice(0, 1).map(({ id }) => {
    return { command: `mycelium run ${idWord(id)} --input FILE`, why: "every cell passes" };
  });
}
