// The bars under the header, that say what is laid over the graph.
import type { Use } from "../../src/graph/key-flow.js";
import type { Placed } from "../../src/graph/marks.js";
import type { Run, Visit } from "../../src/graph/visits.js";
import { counted } from "../../src/syntax/words.js";
import { iconButton } from "../controls.js";
import { element, plainButton, setAttributes } from "../dom.js";
import { icon } from "./icon.js";

export class KeyStrip {
  private readonly words = element("span", { role: "status" });
  readonly element = element("div", { class: "strip row key-strip" }, icon("key"), this.words);

  constructor(onClose: () => void) {
    this.element.append(iconButton("close", "Stop Showing This Key (Escape)", onClose));
  }

  show(shown: { key: string; uses: readonly Placed<Use>[] } | undefined): void {
    this.element.hidden = !shown;
    if (!shown) return;
    const sources = shown.uses.filter(({ role }) => role === "gives");
    const readers = shown.uses.filter(({ role }) => role !== "gives");
    const text = ` from ${listed(sources, "the input")} to ${listed(readers, "the output")}`;
    if (this.words.textContent === shown.key + text) return;
    this.words.replaceChildren(element("strong", {}, shown.key), text);
    this.words.title = shown.key + text;
  }
}

/** The input and the output of an inner workflow are told of by the step that runs it. */
function listed(uses: readonly Placed<Use>[], border: string): string {
  const steps = new Set(
    uses.flatMap(({ step, prefix }) => (step === undefined ? [] : prefix + step)),
  );
  const isAtBorder = uses.some(({ step, prefix }) => step === undefined && prefix === "");
  const names = steps.size > 3 ? [counted(steps.size, "cell")] : [...steps];
  return [...names, ...(isAtBorder ? [border] : [])].join(", ") || "nobody";
}

const LONGEST_VALUE = 80;

/** Names the cell that `run` blames, with the value that a later step refused. */
export class BlameStrip {
  private readonly words = element("span");
  readonly element: HTMLElement;

  constructor(onPress: () => void) {
    const attributes = { class: "row blame-strip", "data-severity": "error" };
    this.element = plainButton(attributes, onPress, icon("warning"), this.words);
  }

  show(visit: Visit | undefined, blame: Run["blame"]): void {
    this.element.hidden = !visit;
    if (!visit || !blame) return;
    const { key, message } = blame;
    const value = key === undefined ? "" : JSON.stringify(visit.step.changes[key] ?? null);
    const short = value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;
    const wrote =
      key === undefined ? [] : [", which wrote ", element("code", {}, `${key}: ${short}`)];
    this.element.title = message;
    const words = element("span", {}, "To blame: ", element("strong", {}, visit.id), ...wrote);
    if (words.textContent !== this.words.textContent) this.words.replaceChildren(words);
  }
}

const GLYPH_OF = { completed: "passing", halted: "halt", failed: "failing" } as const;

export class RunStrip {
  private readonly glyph = element("span", { class: "row" });
  private readonly words = element("span", { role: "status" });
  readonly element = element("div", { class: "strip row run-strip" }, this.glyph, this.words);

  constructor(onStep: (by: 1 | -1) => void, onClose: () => void) {
    this.element.append(
      iconButton("previous", "Previous Step ([)", () => onStep(-1)),
      iconButton("next", "Next Step (])", () => onStep(1)),
      iconButton("close", "Stop Showing This Run", onClose),
    );
  }

  show(run: Run | undefined, steps: number, at: number | undefined): void {
    this.element.hidden = !run;
    if (!run) return;
    const place = at === undefined ? counted(steps, "step") : `step ${at + 1} of ${steps}`;
    const { scenario, status, error } = run;
    const heading = scenario
      ? [`Scenario: ${scenario.name}`, scenario.fault ?? status]
      : [`Run ${status}`];
    const text = [...heading, place, !scenario?.fault && error?.message]
      .filter(Boolean)
      .join(" · ");
    const glyph = GLYPH_OF[scenario ? (scenario.fault ? "failed" : "completed") : status];
    if (this.words.textContent === text) return;
    this.words.textContent = this.words.title = text;
    setAttributes(this.glyph, { "data-state": glyph });
    this.glyph.replaceChildren(icon(glyph));
  }
}
