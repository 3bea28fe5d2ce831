import type { Effects, Message } from "../../src/design/proposal.js";
import type { ProposalView } from "../../src/extension/control/chat-messages.js";
import type { ControlCommand, ControlSubject } from "../../src/extension/control/messages.js";
import { describeSpending } from "../../src/journal/usage.js";
import { counted, listed } from "../../src/syntax/words.js";
import { button } from "../controls.js";
import { element, setAttributes } from "../dom.js";
import { composer } from "./composer.js";
import { decisionsPart } from "./decisions.js";
import { costOfAll } from "./figures.js";
import { send } from "./host.js";
import { icon, type IconName } from "./icons.js";
import { keyedList, present, slot, type Content, type Part } from "./parts.js";

const SPEAKERS = { person: "You", conductor: "Conductor", mycelium: "Mycelium" };
/** In pixels. A reader who has scrolled up further than this is left there. */
const NEAR_THE_END = 40;

interface Verdict {
  words: string;
  icon: IconName;
  tone: string;
}

type Outcome = Omit<ProposalView, "messages" | "usage">;

/** One proposal: its conversation, what it would do, and the buttons that decide. */
export function proposalPart(
  root: string,
  { id, state }: ProposalView,
  isSending: () => boolean,
): Part<ProposalView> {
  const run = (command: ControlCommand, more?: Partial<ControlSubject>): void =>
    send({ type: "run", command, subject: { root, proposal: id, ...more } });
  const head = slot(element("summary", { class: "head" }), headOf);
  const log = keyedList<Message & { at: number }>(
    element("div", { class: "log", role: "log", tabindex: 0, "aria-label": `Proposal ${id}` }),
    messagePart,
    ({ at }) => String(at),
  );
  const decisions = decisionsPart((choice) => run("decide", { choice }));
  const effects = slot(element("div", { class: "effects" }), effectsOf);
  const buttons = slot(element("div", { class: "buttons" }), (now: Outcome) => {
    const offer = (label: string, command: ControlCommand, isMain = false): Content =>
      button(label, isMain ? "primary" : "secondary", () => run(command));
    if (now.isReplying) {
      return [button("Cancel", "secondary", () => send({ type: "cancel", root, proposal: id }))];
    }
    const toBuild = now.effects.added.length + now.effects.stale.length;
    return [
      now.files.length > 0 && offer("Show Diff", "proposals"),
      now.effects.workflows.length > 0 && offer("Show Graph", "showProposalGraph"),
      now.canBeAccepted &&
        toBuild > 0 &&
        offer(`Accept and Build ${counted(toBuild, "Cell")}`, "acceptAndBuild", true),
      now.canBeAccepted && offer("Accept", "accept", toBuild === 0),
      !now.isAnswered &&
        now.state === "open" &&
        button("Go On", "secondary", () => run("design", { words: "" })),
      now.state === "open" && offer("Decline", "decline"),
    ];
  });
  const box = composer({
    key: [root, "proposal", id],
    label: `Say more on proposal ${id}`,
    hint: "Say what to change, or ask",
    verb: "Send",
    onSend: (said) => run("design", said),
  });
  const parts = [log, decisions, effects, buttons, ...(state === "open" ? [box] : [])];
  const body = element("div", { class: "thread" }, ...parts.map((part) => part.element));
  const details = element(
    "details",
    { open: state === "open" ? "" : undefined },
    head.element,
    body,
  );
  const row = element("li", { class: "job", "data-proposal": id }, details);
  return {
    element: row,
    show({ messages, usage, ...outcome }) {
      const { isReplying } = outcome;
      const { scrollHeight, scrollTop, clientHeight } = log.element;
      const follows = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
      setAttributes(row, { "data-tone": verdictOf(outcome).tone });
      head.show({ ...outcome, cost: costOfAll([usage]) });
      // A screen reader waits for the whole reply.
      setAttributes(log.element, { "aria-busy": String(isReplying) });
      log.show(messages.map((message, at) => ({ ...message, at })));
      if (follows) requestAnimationFrame(() => (log.element.scrollTop = log.element.scrollHeight));
      const canBePicked = outcome.awaitsPerson && !isReplying;
      decisions.show(outcome.decisions.map((it, at) => ({ ...it, number: at + 1, canBePicked })));
      effects.show(outcome);
      buttons.show(outcome);
      const received = messages.filter(({ from }) => from === "person").length;
      box.show({ received, isBusy: isReplying || isSending() });
    },
  };
}

function verdictOf(outcome: Outcome): Verdict {
  const { state, isReplying, canBeAccepted, awaitsPerson, decisions, effects } = outcome;
  if (state === "accepted") return { words: state, icon: "pass", tone: "good" };
  if (state === "declined") return { words: state, icon: "slash", tone: "quiet" };
  if (isReplying) return { words: "being written", icon: "loading", tone: "busy" };
  if (canBeAccepted) return { words: "waits for your decision", icon: "eye", tone: "busy" };
  if (awaitsPerson) {
    const open = counted(decisions.filter(({ picked }) => !picked).length, "pick");
    return { words: `waits for ${open}`, icon: "eye", tone: "busy" };
  }
  if (effects.errors.length > 0) return { words: "has errors", icon: "error", tone: "bad" };
  return { words: "changes nothing yet", icon: "account", tone: "quiet" };
}

function headOf(outcome: Outcome & { cost?: string }): Content[] {
  const { words, icon: name } = verdictOf(outcome);
  const title = [
    icon("chevron"),
    icon(name),
    element("span", { class: "name" }, outcome.title),
    element("span", { class: "aside" }, words),
  ];
  const facts = [
    element("span", {}, `proposal ${outcome.id}`),
    outcome.cost && element("span", { title: "Cost" }, outcome.cost),
  ];
  return [
    element("span", { class: "title" }, ...title),
    element("span", { class: "facts" }, ...present(facts)),
  ];
}

function messagePart({ from }: Message): Part<Message> {
  return slot(element("div", { class: "speech", "data-from": from }), ({ text, agent, usage }) => {
    const facts = [agent, describeSpending(usage)].filter(Boolean).join(" · ");
    const speaker = [element("b", {}, SPEAKERS[from]), element("span", { class: "aside" }, facts)];
    return [element("p", {}, ...speaker), text && element("p", { class: "said" }, text)];
  });
}

function effectsOf({ files, specs, effects, isReplying }: Outcome): Content[] {
  if (files.length === 0 || isReplying) return [];
  const { errors, warnings } = effects;
  const rows = Object.entries({
    Specification: specs,
    Files: files,
    ...(errors.length === 0 && cellsOf(effects)),
  })
    .filter(([, items]) => items.length > 0)
    .flatMap(([term, items]) => [element("dt", {}, term), element("dd", {}, listed(items, 30))]);
  const faults = [...errors, ...warnings].join("\n");
  return [element("dl", {}, ...rows), faults && element("pre", { tabindex: 0 }, faults)];
}

function cellsOf({ added, stale, removed, uncovered, fields }: Effects): Record<string, string[]> {
  return {
    "New cells": added,
    "Stale cells": stale,
    "No longer used": removed,
    "No cell covers": uncovered,
    "Fields that change": fields,
  };
}
