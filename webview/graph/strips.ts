// The bars under the header, that say what is laid over the graph.
import type { KeyFlow } from "../../src/graph/key-flow.js";
import type { Run } from "../../src/graph/visits.js";
import { counted } from "../../src/syntax/words.js";
import { iconButton } from "../controls.js";
import { element, setAttributes } from "../dom.js";
import { icon } from "./icon.js";

export class KeyStrip {
  private readonly words = element("span", { role: "status" });
  readonly element = element("div", { class: "strip row key-strip" }, icon("key"), this.words);

  constructor(onClose: () => void) {
    this.element.append(iconButton("close", "Stop Showing This Key (Escape)", onClose));
  }

  show(shown: { key: string; flow: KeyFlow } | undefined): void {
    this.element.hidden = !shown;
    if (!shown) return;
    const { isInput, producers, readers } = shown.flow;
    const sources = [...(isInput ? ["the input"] : []), ...producers];
    const text = ` from ${listed(sources)} to ${listed(readers)}`;
    if (this.words.textContent === shown.key + text) return;
    this.words.replaceChildren(element("strong", {}, shown.key), text);
    this.words.title = shown.key + text;
  }
}

function listed(names: readonly string[]): string {
  return names.length > 3 ? counted(names.length, "cell") : names.join(", ") || "nobody";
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
