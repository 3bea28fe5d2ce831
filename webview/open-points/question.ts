import {
  AGREED,
  correctionOf,
  givenRowsOf,
  resultRowsOf,
  type Asking,
  type Correction,
  type ResultRow,
  type Row,
} from "../../src/build/open-points/question.js";
import { messageOf } from "../../src/syntax/words.js";
import { icon } from "../control/icons.js";
import { present } from "../control/parts.js";
import { button } from "../controls.js";
import { element } from "../dom.js";
import { draftOf, keepDraft } from "../editor.js";

export interface Replies {
  readonly yes: () => void;
  readonly no: (right: Correction) => void;
  readonly skip: () => void;
}

/** The question in front. It takes one key for an answer, until No turns its results into fields. */
export class QuestionCard {
  readonly element = element("div", { class: "card", tabindex: -1, role: "group" });
  private readonly complaint = element("p", { role: "alert" });
  private keys = new Map<string, () => void>();

  constructor(
    readonly asking: Asking,
    private readonly replies: Replies,
  ) {
    this.element.setAttribute("aria-label", `Is ${asking.cell} right?`);
    if (draftOf([asking.point.id])) this.edit();
    else this.ask();
  }

  focus(): void {
    (this.element.querySelector("textarea") ?? this.element).focus();
  }

  /** True where the key was for it. */
  press({ key, shiftKey }: KeyboardEvent): boolean {
    const act = key === "Enter" && shiftKey ? undefined : this.keys.get(key.toLowerCase());
    act?.();
    return act !== undefined;
  }

  complain(message: string): void {
    this.complaint.textContent = message;
  }

  private readonly ask = (): void => {
    const { yes, skip } = this.replies;
    const results = resultRowsOf(this.asking.point);
    this.keys = new Map(Object.entries({ y: yes, n: this.edit, s: skip }));
    this.draw(
      results.length > 0 ? results.map(valueRow) : [valueRow({ label: "output", text: "nothing" })],
      [
        element("span", { class: "name" }, "Is that right?"),
        keyButton("Yes", "Y", "primary", yes),
        keyButton("No", "N", "secondary", this.edit),
        keyButton("Skip", "S", "secondary", skip),
      ],
    );
    this.element.focus();
  };

  private readonly edit = (): void => {
    const key = [this.asking.point.id];
    const nameOf = ({ part, label }: ResultRow): string => `${part} ${label}`;
    const keep = (): void =>
      keepDraft(
        key,
        Object.fromEntries(fields.map(({ row, field }) => [nameOf(row), field.value])),
      );
    const fields = resultRowsOf(this.asking.point).map((row) => {
      const attributes = { rows: 1, spellcheck: "false", "aria-label": `The right ${row.label}` };
      const field = element("textarea", attributes, draftOf(key)?.[nameOf(row)] ?? row.draft);
      field.addEventListener("input", keep);
      field.addEventListener("focus", () => field.select());
      return { row, field };
    });
    if (fields.length === 0) {
      this.complain("It gives nothing that an example could correct: change its doc.");
      return;
    }
    const save = (): void => {
      try {
        const right = correctionOf(fields.map(({ row, field }) => [row, field.value]));
        this.complain(Object.keys(right).length > 0 ? "" : "Change the value that is wrong.");
        if (Object.keys(right).length > 0) this.replies.no(right);
      } catch (error) {
        this.complain(messageOf(error));
      }
    };
    const cancel = (): void => {
      keepDraft(key, undefined);
      this.ask();
    };
    this.keys = new Map(Object.entries({ enter: save, escape: cancel }));
    this.draw(
      fields.map(({ row, field }) => [row.label, field]),
      [
        element("span", { class: "name" }, "Change what is wrong."),
        keyButton("Save", "Enter", "primary", save),
        keyButton("Cancel", "Esc", "secondary", cancel),
      ],
    );
    fields[0]?.field.focus();
  };

  private draw(results: readonly Line[], buttons: readonly HTMLElement[]): void {
    const { cell, doc, point } = this.asking;
    const title = present([
      icon("question"),
      element("span", { class: "name" }, cell),
      point.agreed && element("span", { class: "aside" }, AGREED),
    ]);
    const whole = element("pre", { tabindex: 0 }, JSON.stringify(point.input, null, 2));
    this.complain("");
    this.element.replaceChildren(
      ...present([
        element("div", { class: "head" }, element("span", { class: "title" }, ...title)),
        doc && element("p", { class: "doc" }, doc.trim()),
        element(
          "table",
          {},
          linesUnder("Given", givenRowsOf(point).map(valueRow)),
          linesUnder("Gives", results),
        ),
        element("div", { class: "buttons" }, ...buttons),
        this.complaint,
        element("details", {}, element("summary", { class: "aside" }, "The whole input"), whole),
      ]),
    );
  }
}

type Line = readonly [label: string, value: Node | string];

function valueRow({ label, text }: Row): Line {
  return [label, text];
}

function linesUnder(title: string, lines: readonly Line[]): HTMLElement {
  const heading = element("th", { scope: "rowgroup", rowspan: lines.length }, title);
  const rows = lines.map(([label, value], at) =>
    element(
      "tr",
      {},
      ...(at === 0 ? [heading] : []),
      element("th", { scope: "row" }, label),
      element("td", {}, value),
    ),
  );
  return element("tbody", {}, ...rows);
}

function keyButton(
  text: string,
  key: string,
  appearance: "primary" | "secondary",
  onPress: () => void,
): HTMLElement {
  const made = button(text, appearance, onPress);
  made.append(element("kbd", { "aria-hidden": "true" }, key));
  return made;
}
