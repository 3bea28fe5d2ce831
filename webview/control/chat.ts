import type { ChatView, ProposalView } from "../../src/extension/control/chat-messages.js";
import { button } from "../controls.js";
import { element } from "../dom.js";
import { composer } from "./composer.js";
import { send } from "./host.js";
import { icon } from "./icons.js";
import { keyedList, slot, type Part } from "./parts.js";
import { proposalPart } from "./proposal.js";

/** The talk with the conductor: a box for a new design, the open proposals, and the last few. */
export function chatPart(root: string): Part<ChatView> {
  const listOf = (): Part<ProposalView[]> =>
    keyedList<ProposalView>(
      element("ul"),
      (first) => proposalPart(root, first, () => chat?.isSending ?? false),
      ({ id }) => String(id),
    );
  const [open, earlier] = [listOf(), listOf()];
  const box = composer({
    key: [root, "design"],
    label: "What should the application do?",
    hint: "Describe a change, or name SPEC.md or #42",
    verb: "Design",
    onSend: (said) => send({ type: "run", command: "design", subject: { root, ...said } }),
  });
  const another = button("New Design", "secondary", () => {
    wantsAnother = true;
    if (chat) show(chat);
    box.focus();
  });
  const faults = slot(element("div"), (texts: string[]) =>
    texts.map((text) => element("p", { class: "caution" }, icon("warning"), text)),
  );
  const title = element("span", { class: "title aside" }, icon("chevron"), "Earlier proposals");
  const summary = element("summary", { class: "head" }, title);
  const past = element("details", { class: "earlier" }, summary, earlier.element);
  const header = element("header", {}, element("h3", {}, "Design"), another);
  const parts = [header, faults.element, box.element, open.element, past];

  let chat: ChatView | undefined;
  let wantsAnother = false;
  function show(latest: ChatView): void {
    chat = latest;
    const newest = Math.max(0, ...[...chat.open, ...chat.earlier].map(({ id }) => id));
    if (box.show({ received: newest, isBusy: chat.isSending })) wantsAnother = false;
    box.element.hidden = chat.open.length > 0 && !wantsAnother && box.isEmpty();
    another.hidden = !box.element.hidden;
    faults.show(chat.faults);
    open.show(chat.open);
    earlier.show(chat.earlier);
    past.hidden = chat.earlier.length === 0;
  }
  return {
    element: element("section", { class: "chat", "data-section": "Design" }, ...parts),
    show,
  };
}
