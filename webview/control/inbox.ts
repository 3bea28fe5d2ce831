import type { MessageView, Reply } from "../../src/extension/control/messages.js";
import { button } from "../controls.js";
import { element, isSendKey } from "../dom.js";
import { draftOf, keepDraft, type Draft } from "../editor.js";
import { send } from "./host.js";
import { icon } from "./icons.js";
import { type Part, present } from "./parts.js";

type Field = NonNullable<MessageView["fields"]>[number];

const KINDS = {
  question: { verb: "asks", icon: "question", tone: "wary", words: "Your answer" },
  proposal: { verb: "proposes", icon: "lightbulb", tone: "busy", words: "A remark, if any" },
  note: { verb: "notes", icon: "note", tone: "quiet", words: "A reply, if any" },
} as const;

/** A message with its form. It is drawn once, since it never changes, so what is typed stays. */
export function messagePart(root: string, message: MessageView): Part<MessageView> {
  const { id, kind, from, cell, text, fields = [] } = message;
  const look = KINDS[kind === "handoff" ? "note" : kind];
  const label = fields.length > 0 ? "A remark, or an answer in your own words" : look.words;
  const words = element("textarea", {
    name: "text",
    rows: 1,
    placeholder: label,
    "aria-label": label,
  });
  const complaint = element("p", { role: "alert" });
  const form = element("form", {}, ...fields.map(fieldOf), words);
  const key = [root, "message", id];
  fillIn(form, draftOf(key) ?? {});
  letUntick(form);

  const reply = (more: Reply): void => {
    const subject = {
      root,
      message: id,
      reply: { text: words.value.trim() || undefined, ...more },
    };
    send({ type: "run", command: "answer", subject });
  };
  const answer = (): void => {
    const filled = contentOf(form);
    const values = fields
      .map((_, index) => filled[`field-${index}`] ?? "")
      .filter((value) => value.trim() !== "");
    const isWhole = values.length > 0 ? values.length === fields.length : words.value.trim() !== "";
    const advice = fields.length > 0 ? "Fill in every field, or none." : "Type an answer first.";
    complaint.textContent = isWhole ? "" : advice;
    if (isWhole) reply({ values: values.length > 0 ? values : undefined });
  };
  const buttons = {
    asks: () => [
      button("Answer", "primary", answer),
      button("Let It Decide", "secondary", () => reply({ decline: true })),
    ],
    proposes: () => [
      button("Accept", "primary", () => reply({ accept: true })),
      button("Decline", "secondary", () => reply({ decline: true })),
    ],
    notes: () => [button("Mark as Read", "secondary", () => reply({}))],
  }[look.verb]();
  form.append(element("div", { class: "buttons" }, ...buttons, complaint));
  form.addEventListener("input", () => {
    complaint.textContent = "";
    keepDraft(key, contentOf(form));
  });
  // A remark on a proposal may go with either verdict, so no key gives one.
  const onEnter = { asks: answer, proposes: undefined, notes: () => reply({}) }[look.verb];
  form.addEventListener("keydown", (event) => {
    const isInField = event.target instanceof HTMLInputElement || event.target === words;
    if (!onEnter || !isInField || !isSendKey(event)) return;
    event.preventDefault();
    if (!event.repeat) onEnter();
  });
  form.addEventListener("submit", (event) => event.preventDefault());

  const title = present([
    icon(look.icon),
    element("span", { class: "name" }, cell ?? from),
    element(
      "span",
      { class: "aside" },
      cell && from !== "worker" ? `${from} ${look.verb}` : look.verb,
    ),
  ]);
  const row = element(
    "li",
    { class: "job message", "data-message": id, "data-kind": kind, "data-tone": look.tone },
    element("div", { class: "head" }, element("span", { class: "title" }, ...title)),
    element("p", { class: "text" }, text),
    form,
  );
  return { element: row, show: () => undefined, onGone: () => keepDraft(key, undefined) };
}

function contentOf(form: HTMLFormElement): Draft {
  const content: Record<string, string> = {};
  new FormData(form).forEach((value, name) => {
    if (typeof value === "string") content[name] = value;
  });
  return content;
}

function fillIn(form: HTMLFormElement, draft: Draft): void {
  for (const field of form.querySelectorAll<HTMLInputElement>("input, textarea")) {
    if (field.type === "radio") field.checked = draft[field.name] === field.value;
    else field.value = draft[field.name] ?? "";
  }
}

/** A second click or the space bar takes a choice back, which a browser's radio buttons do not allow. */
function letUntick(form: HTMLFormElement): void {
  // By the time of a click, its button is ticked either way. Only a new choice fires "input" after it.
  let before = contentOf(form);
  form.addEventListener("input", () => (before = contentOf(form)));
  const untick = ({ target }: Event): boolean => {
    if (!(target instanceof HTMLInputElement) || target.type !== "radio") return false;
    if (before[target.name] !== target.value) return false;
    target.checked = false;
    form.dispatchEvent(new Event("input"));
    return true;
  };
  form.addEventListener("click", untick);
  // The browser clicks an unticked button when the space bar comes up, and no ticked one.
  form.addEventListener("keyup", (event) => {
    if (event.key === " " && untick(event)) event.preventDefault();
  });
}

function fieldOf({ label, choices }: Field, index: number): HTMLElement {
  const name = `field-${index}`;
  if (!choices) return element("label", {}, label, element("input", { name, type: "text" }));
  const options = choices.map((value) =>
    element("label", {}, element("input", { name, value, type: "radio" }), value),
  );
  return element("fieldset", {}, element("legend", {}, label), ...options);
}
