import type { ControlCommand, JobState, JobView } from "../../src/extension/control/messages.js";
import type { AttemptStory } from "../../src/journal/job-history.js";
import { SECOND } from "../../src/journal/roles.js";
import { button, pictureButton } from "../controls.js";
import { element, setAttributes } from "../dom.js";
import { clock, costOf } from "./figures.js";
import { send } from "./host.js";
import { icon, type IconName } from "./icons.js";
import { slot, type Content, type Part } from "./parts.js";
import { attemptDetails, checkList, checksOf, titleOf } from "./verdict.js";

export const STATES: Record<JobState, { words: string; icon: IconName; tone: string }> = {
  queued: { words: "queued", icon: "watch", tone: "quiet" },
  preparing: { words: "setting up", icon: "loading", tone: "busy" },
  paused: { words: "paused", icon: "pause", tone: "quiet" },
  agent: { words: "being written", icon: "loading", tone: "busy" },
  waiting: { words: "yours to write", icon: "account", tone: "busy" },
  asking: { words: "waiting for an answer", icon: "question", tone: "wary" },
  gate: { words: "at the gate", icon: "loading", tone: "busy" },
  merging: { words: "being merged", icon: "loading", tone: "busy" },
  merged: { words: "merged", icon: "pass", tone: "good" },
  verified: { words: "verified in place", icon: "pass", tone: "good" },
  held: { words: "held for review", icon: "eye", tone: "busy" },
  impasse: { words: "at an impasse", icon: "error", tone: "bad" },
  blocked: { words: "blocked", icon: "warning", tone: "wary" },
  stopped: { words: "stopped", icon: "slash", tone: "quiet" },
  interrupted: { words: "interrupted", icon: "slash", tone: "quiet" },
};

/** A decision is spelt out. The rest are icons. */
const BUTTONS: Partial<Record<ControlCommand, { label: string; icon?: IconName }>> = {
  approve: { label: "Approve" },
  reject: { label: "Reject…" },
  done: { label: "I'm Done" },
  retry: { label: "Retry…" },
  design: { label: "Redesign" },
  changes: { label: "Show Changes", icon: "diff" },
  logs: { label: "Show Log", icon: "output" },
  openCode: { label: "Open Code", icon: "file" },
  showTerminal: { label: "Show Terminal", icon: "terminal" },
  stop: { label: "Stop", icon: "stop" },
};

/** One worker's row, which unfolds into its attempts. */
export function jobPart(root: string, first: JobView): Part<JobView> {
  const { cell, workflow } = first;
  const toggle = element("button", { class: "toggle" }, icon("chevron"));
  const state = slot(element("span", { class: "title" }), (now: JobState) => [
    icon(STATES[now].icon),
    element("span", { class: "name" }, cell),
    element("span", { class: "aside" }, STATES[now].words),
  ]);
  const facts = slot(element("div", { class: "facts" }), factsOf);
  const buttons = slot(element("div", { class: "buttons" }), (commands: ControlCommand[]) =>
    commands.map((command, index) => {
      const { label, icon: name } = BUTTONS[command] ?? { label: command };
      const run = (): void => send({ type: "run", command, subject: { root, workflow, cell } });
      if (name) return pictureButton(icon(name), `${label}: ${cell}`, run);
      return button(label, index === 0 && command !== "retry" ? "primary" : "secondary", run);
    }),
  );
  const line = slot(element("p", { class: "line" }), (text: string) => [text]);
  const gate = slot(element("div", { class: "gate" }), lastVerdict);
  const attempts = slot(element("ol", { class: "attempts" }), (all: AttemptStory[]) =>
    all.map(attemptDetails),
  );
  toggle.append(state.element);
  const head = element("div", { class: "head" }, toggle, facts.element, buttons.element);
  const parts = [line, gate, attempts].map((part) => part.element);
  const row = element("li", { class: "job", "data-cell": cell }, head, ...parts);

  let job = first;
  let isOpen = false;
  function show(latest: JobView): void {
    job = latest;
    const isLive = job.endedAt === undefined;
    setAttributes(row, { "data-state": job.state, "data-tone": STATES[job.state].tone });
    setAttributes(toggle, { "aria-expanded": String(isOpen) });
    state.show(job.state);
    facts.show({ ...job, line: "" });
    buttons.show(job.commands);
    line.element.classList.toggle("live", isLive);
    line.show(isLive ? job.line : isOpen ? epilogueOf(job) : headlineOf(job));
    gate.show(isOpen ? [] : job.attempts);
    attempts.show(isOpen ? job.attempts : []);
  }
  toggle.addEventListener("click", () => {
    isOpen = !isOpen;
    show(job);
  });
  return { element: row, show };
}

/** The state's words say all that there is to say of work that went well. */
function headlineOf(job: JobView): string {
  if (["merged", "verified", "held"].includes(job.state)) return "";
  return lastRefusalOf(job) ?? job.line.split("\n")[0] ?? "";
}

/** An impasse's message lists the attempts, which an open row shows in full, and ends with advice. */
function epilogueOf(job: JobView): string {
  return lastRefusalOf(job) ? (job.line.split("\n").at(-1) ?? "") : job.line;
}

function lastRefusalOf({ state, attempts }: JobView): string | undefined {
  return state === "impasse" ? attempts.at(-1)?.failure?.summary : undefined;
}

function factsOf(job: JobView): Content[] {
  const { agent, role, attempt, mostAttempts, startedAt, endedAt } = job;
  const cost = costOf([job]);
  return [
    role && element("b", { title: "Role" }, role === SECOND ? "second worker" : role),
    element("span", { title: "Agent" }, agent),
    attempt > 0 && element("span", {}, `attempt ${attempt} of ${mostAttempts}`),
    clock(startedAt, endedAt),
    cost && element("span", { title: "Cost" }, cost),
  ];
}

function lastVerdict(attempts: AttemptStory[]): Content[] {
  const judged = attempts.findLast((attempt) => checksOf(attempt).length > 0);
  if (!judged) return [];
  const isEarlier = judged !== attempts.at(-1);
  return [
    isEarlier && element("span", { class: "aside" }, `${titleOf(judged)}:`),
    checkList(checksOf(judged), `The gate, on attempt ${judged.number}`),
  ];
}
