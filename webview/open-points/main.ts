import {
  AGREED,
  givenRowsOf,
  resultRowsOf,
  type Asking,
  type Row,
} from "../../src/build/open-points/question.js";
import type { FromOpenPoints, ToOpenPoints } from "../../src/extension/open-points/messages.js";
import { counted, listed } from "../../src/syntax/words.js";
import { icon } from "../control/icons.js";
import { present } from "../control/parts.js";
import { button } from "../controls.js";
import { element, plainButton } from "../dom.js";
import { draftOf, keepDraft, keepSubject, post } from "../editor.js";
import { QuestionCard } from "./question.js";

const LOOKS = {
  open: { icon: "question", tone: "quiet", word: "" },
  skipped: { icon: "dash", tone: "quiet", word: "skipped" },
  saving: { icon: "loading", tone: "busy", word: "saving" },
  yes: { icon: "check", tone: "good", word: "right" },
  no: { icon: "close", tone: "bad", word: "corrected" },
  dropped: { icon: "dash", tone: "quiet", word: "waits for the new code" },
  refused: { icon: "warning", tone: "wary", word: "not saved" },
} as const;

interface Item {
  readonly asking: Asking;
  state: keyof typeof LOOKS;
  isNo?: boolean;
  complaint?: string;
}

const send: (message: FromOpenPoints) => void = post;
const summary = element("p", { class: "aside", role: "status" });
const front = element("div");
const lists = element("div");
const heading = element("div", {}, element("h1", {}, "Open points"), summary);
document.body.append(element("main", {}, element("header", {}, heading), front, lists));

let items: Item[] = [];
let card: QuestionCard | undefined;
let uncommitted: string[] = [];

/** A Yes is saved while the next question is read. A No stays in front, as the contract may refuse it. */
function ask(item: Item | undefined): void {
  card =
    item &&
    new QuestionCard(item.asking, {
      yes() {
        if (item.state === "saving") return;
        Object.assign(item, { state: "saving", isNo: false, complaint: undefined });
        send({ type: "answer", id: item.asking.point.id });
        askNext();
      },
      no(right) {
        if (item.state === "saving") return;
        Object.assign(item, { state: "saving", isNo: true, complaint: undefined });
        send({ type: "answer", id: item.asking.point.id, right });
      },
      skip() {
        item.state = "skipped";
        askNext();
      },
    });
  if (card) front.replaceChildren(card.element);
  card?.focus();
  draw();
}

function askNext(): void {
  ask(items.find(({ state }) => state === "open"));
  if (!card) send({ type: "finished" });
}

function hear(message: ToOpenPoints): void {
  if (message.type === "ask") {
    items = message.askings.map((asking) => ({ asking, state: "open" }));
    keepSubject(message.subject);
    const begun = items.find(({ asking }) => draftOf([asking.point.id]));
    if (begun) ask(begun);
    else askNext();
    return;
  }
  const item = items.find(({ asking }) => asking.point.id === message.id);
  if (!item) return;
  const isInFront = card?.asking === item.asking;
  if (message.type === "refused") {
    if (isInFront) card?.complain(message.message);
    Object.assign(
      item,
      isInFront ? { state: "open" } : { state: "refused", complaint: message.message },
    );
    draw();
    return;
  }
  item.state = item.isNo ? "no" : "yes";
  keepDraft([message.id], undefined);
  uncommitted = message.uncommitted;
  // The cell's code is about to change, and the gate will ask anew.
  for (const other of item.isNo ? items.filter(isAskable) : []) {
    if (other.asking.cell === item.asking.cell) other.state = "dropped";
  }
  if (items.some((one) => one.asking === card?.asking && !isAskable(one) && one.state !== "saving"))
    askNext();
  else draw();
}

function isAskable({ state }: Item): boolean {
  return state === "open" || state === "skipped" || state === "refused";
}

function draw(): void {
  const countOf = (...states: Item["state"][]): number =>
    items.filter(({ state }) => states.includes(state)).length;
  const parts = [
    countOf("open") > 0 && `${countOf("open")} left`,
    countOf("yes", "no") > 0 && `${counted(countOf("yes", "no"), "example")} saved`,
    countOf("skipped") > 0 && `${countOf("skipped")} skipped`,
    countOf("refused") > 0 && `${countOf("refused")} not saved`,
  ];
  summary.textContent = parts.filter(Boolean).join(" · ") || "Saving…";
  if (!card) front.replaceChildren(ending());
  const others = items.filter(({ asking }) => asking !== card?.asking);
  const open = others.filter(({ state }) => state === "open");
  lists.replaceChildren(
    ...section(
      "Not saved",
      others.filter(({ state }) => state === "refused"),
    ),
    ...section(
      "Next",
      open.filter(({ asking }) => !asking.point.agreed),
    ),
    ...section(
      AGREED,
      open.filter(({ asking }) => asking.point.agreed),
    ),
    ...section(
      "Done",
      others.filter(({ state }) => state !== "open" && state !== "refused"),
    ),
  );
}

function ending(): HTMLElement {
  const corrected = items.filter(({ state }) => state === "no").map(({ asking }) => asking.cell);
  const advice =
    corrected.length > 0 ? "Commit whatever the launch leaves." : "Commit that to keep them.";
  const content = present([
    element("p", { class: "name" }, "That was the last question."),
    corrected.length > 0 && element("p", {}, `A worker is to correct ${listed(corrected)}.`),
    uncommitted.length > 0 &&
      element("p", {}, `Your answers changed ${listed(uncommitted)}. ${advice}`),
    uncommitted.length > 0 &&
      element(
        "div",
        { class: "buttons" },
        button("Open Source Control", "secondary", () => send({ type: "commit" })),
      ),
  ]);
  return element("div", { class: "card ending" }, ...content);
}

function section(title: string, some: readonly Item[]): HTMLElement[] {
  if (some.length === 0) return [];
  const header = element("header", {}, element("h2", {}, title));
  return [
    element("section", { "data-section": title }, header, element("ul", {}, ...some.map(rowOf))),
  ];
}

function rowOf(item: Item): HTMLElement {
  const { asking, state, complaint } = item;
  const look = LOOKS[state];
  const inLine = (rows: readonly Row[]): string =>
    rows.map(({ label, text }) => `${label} ${text}`).join(", ");
  const gist = `${inLine(givenRowsOf(asking.point))} → ${inLine(resultRowsOf(asking.point))}`;
  const title = element(
    "span",
    { class: "title" },
    icon(look.icon),
    element("span", { class: "name" }, asking.cell),
    element("span", { class: "aside gist" }, gist),
  );
  const head = present([
    isAskable(item) ? plainButton({ class: "toggle" }, () => ask(item), title) : title,
    look.word && element("span", { class: "aside" }, look.word),
  ]);
  const content = present([
    element("div", { class: "head" }, ...head),
    complaint && element("p", { class: "line" }, complaint),
  ]);
  return element("li", { class: "job", "data-tone": look.tone, "data-state": state }, ...content);
}

addEventListener("message", ({ data }: MessageEvent<ToOpenPoints>) => hear(data));
addEventListener("keydown", (event) => {
  // A key that is held down must not answer questions that nobody has read.
  if (event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const isForButton = event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement);
  if (!isForButton && card?.press(event)) event.preventDefault();
});
send({ type: "ready" });
