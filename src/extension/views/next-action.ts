import { adviceOn } from "../../status/advice.js";
import type { Status } from "../../status/status-shape.js";
import { idWord } from "../../system/shell-word.js";

/** A proposal that waits for the user's decision. */
export interface OpenDesign {
  readonly id: number;
  readonly title: string;
}

/** A button of the status bar. */
export interface NextAction {
  readonly text: string;
  readonly why: string;
  /** The editor's command, after `mycelium.`. */
  readonly command: string;
  readonly subject: { workflow?: string };
}

/** By the command that is advised. A run is never due, so `run` and `serve` are passed over. */
const BUTTONS = new Map(
  Object.entries({
    answer: { text: "$(comment-discussion) Answer", command: "answer" },
    inbox: { text: "$(inbox) Read Inbox", command: "inbox" },
    check: { text: "$(error) Show Errors", command: "check" },
    unpause: { text: "$(debug-continue) Unpause", command: "unpause" },
    changes: { text: "$(eye) Review", command: "showControlCenter" },
    logs: { text: "$(warning) See Why", command: "showControlCenter" },
    test: { text: "$(beaker) Test", command: "test" },
    work: { text: "$(rocket) Launch", command: "work" },
    evidence: { text: "$(checklist) Answer Open Points", command: "evidence" },
    land: { text: "$(git-merge) Land", command: "land" },
  }),
);

const HAND_OVER = { text: "$(rocket) Hand to Workers", command: "handOverScenario" };

/**
 * What bare `mycelium` would advise, as a button. An open design comes before all but a question,
 * at which a worker stands still, since it may change what is to be built.
 */
export function nextActionOn(status: Status, design?: OpenDesign): NextAction | undefined {
  // Launch itself offers to set up git.
  const advice = adviceOn(status).find(({ command }) => /^mycelium (?!run |serve$)/.test(command));
  const [, verb = "", target] =
    /^mycelium (\S+) ?(.*?)(?: --commit)?$/s.exec(advice?.command ?? "") ?? [];
  if (design && verb !== "answer") {
    const why = `Proposal ${design.id} waits for your decision: ${design.title}`;
    return { text: "$(lightbulb) Review Design", why, command: "showControlCenter", subject: {} };
  }
  const isHandOver = verb === "work" && target?.includes(" --scenario ");
  const button = isHandOver ? HAND_OVER : BUTTONS.get(verb);
  if (!advice || !button) return undefined;
  const workflow = status.workflows.find(({ id }) => idWord(id) === target)?.id;
  return { ...button, why: `${advice.command} (${advice.why})`, subject: { workflow } };
}
