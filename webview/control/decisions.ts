import type { Decision } from "../../src/design/decisions/decision.js";
import {
  describeInput,
  describeResult,
  letterOf,
  pickedReadingOf,
} from "../../src/design/decisions/words.js";
import type { ControlSubject } from "../../src/extension/control/messages.js";
import { element } from "../dom.js";
import { icon } from "./icons.js";
import { keyedList, present, slot, type Content, type Part } from "./parts.js";

export interface DecisionView extends Decision {
  readonly number: number;
  readonly canBePicked: boolean;
}

type OnChoice = (choice: NonNullable<ControlSubject["choice"]>) => void;

/** Each decision as its input, and a button for each result. */
export function decisionsPart(onChoice: OnChoice): Part<DecisionView[]> {
  return keyedList<DecisionView>(
    element("div", { class: "decisions" }),
    ({ number }) => decisionPart(number, onChoice),
    ({ number }) => String(number),
  );
}

function decisionPart(number: number, onChoice: OnChoice): Part<DecisionView> {
  const box = element("fieldset", { class: "decision", "data-decision": number });
  const content = slot(box, (decision: DecisionView) => contentOf(decision, onChoice));
  return {
    element: box,
    // A pick draws the buttons afresh, and the keyboard must keep its place.
    show(decision) {
      const buttons = (): HTMLElement[] => Array.from(box.querySelectorAll("button"));
      const focused = buttons().findIndex((button) => button === document.activeElement);
      content.show(decision);
      if (document.hasFocus()) buttons()[focused]?.focus();
    },
  };
}

function contentOf(decision: DecisionView, onChoice: OnChoice): Content[] {
  const { number, question, cell, section, readings, picked, canBePicked } = decision;
  const option = (
    words: string,
    result: string,
    isPicked: boolean,
    letter?: string,
  ): HTMLElement => {
    const made = element(
      "button",
      { type: "button", "aria-pressed": String(isPicked), "aria-disabled": String(!canBePicked) },
      element("span", {}, ...present([isPicked && icon("pass"), words])),
      ...present([result && element("code", {}, result)]),
    );
    made.addEventListener("click", () => {
      if (canBePicked) onChoice({ number, letter });
    });
    return made;
  };
  const chosen = pickedReadingOf(decision);
  const options = [
    ...readings.map((it, at) => option(it.means, describeResult(it), at === chosen, letterOf(at))),
    picked && chosen < 0
      ? option("Your own result", describeResult(picked), true)
      : option("Another result…", "", false),
  ];
  const place = [cell, section].filter(Boolean).join(" · ");
  return [
    element(
      "legend",
      {},
      element("b", {}, `${number}. ${question}`),
      element("span", { class: "aside" }, place),
    ),
    element("p", {}, "Given ", element("code", {}, describeInput(decision))),
    element("div", { class: "readings" }, ...options),
  ];
}
