import { Arrangement, type Ends } from "../../src/graph/arrangement.js";
import type { Layout } from "../../src/graph/layout.js";
import type { LaidOut, ShowPicture, ToGraph } from "../../src/graph/messages.js";
import { holdersOf, Parts } from "../../src/graph/parts.js";
import { START } from "../../src/manifest/workflow.js";
import { messageOf } from "../../src/syntax/words.js";
import { element, setAttributes } from "../dom.js";
import { Canvas } from "./canvas.js";
import { isFault, statesOf, type PartState, type PlacedFinding } from "./cell-states.js";
import { Details } from "./details.js";
import { lineId, matchEmphasis, pathOf } from "./emphasis.js";
import { Header } from "./header.js";
import { send } from "./host.js";
import { icon } from "./icon.js";
import type { Intents } from "./intents.js";
import { Layouts } from "./layouts.js";
import { Overlays } from "./overlays.js";
import { Search } from "./search.js";
import { Viewport } from "./viewport.js";

const NARROW = matchMedia("(max-width: 480px)");
/** A layout that is quicker than this is never announced. */
const SLOW_LAYOUT_MS = 400;
const LAST_GOOD = "The manifest cannot be read just now. This is its last good graph.";

interface Shown {
  readonly message: ShowPicture;
  readonly arrangement: Arrangement;
  readonly layout: Layout;
  readonly states: ReadonlyMap<string, PartState>;
}

/** The whole view: what is drawn, what is folded and what is selected. `input.ts` works it. */
export class GraphView implements Intents {
  readonly canvas = new Canvas();
  readonly viewport = new Viewport(this.canvas.element);
  readonly search = new Search(
    this,
    () => this.paint(),
    () => this.focus(),
  );
  readonly overlays = new Overlays(this, () => this.paint());
  private readonly layouts = new Layouts();
  private readonly header = new Header(this.viewport, this.search, this);
  private readonly details = new Details(this);
  private readonly notice = element("p", { class: "notice row", role: "status" });
  private readonly placeholder = element("p", { class: "placeholder", role: "status" });
  private readonly stage = element("div", { class: "stage" });
  private readonly graph = element("div", { class: "graph", hidden: "" });
  readonly element = element("main", {}, this.graph, this.placeholder);

  selected?: string | Ends;
  private latest?: { readonly message: ShowPicture; readonly parts: Parts };
  private shown?: Shown;
  /** Counts the drawings that were asked for, so that only the last one is shown. */
  private turn = 0;
  /** By the manifest's file, so that each workflow is found as it was left. */
  private readonly folds = new Map<string, Map<string, boolean>>();
  /** A part to select once it is drawn. */
  private sought?: { readonly id: string; readonly takesFocus: boolean };
  /** The name at the cursor, where it was typed after the latest picture. */
  private unknown?: string;

  constructor() {
    this.stage.append(this.search.element, this.viewport.element, this.notice);
    const middle = element("div", { class: "middle" }, ...this.overlays.elements, this.stage);
    this.graph.append(this.header.element, middle, this.details.element);
    NARROW.addEventListener("change", () => void this.draw());
  }

  receive(message: Exclude<ToGraph, LaidOut>): void {
    if (message.type === "select") this.seek(message.node, false);
    else if (message.type === "show" && message.picture.nodes.length > 0) {
      this.latest = { message, parts: new Parts(message) };
      const typed = this.unknown === undefined ? undefined : this.latest.parts.find(this.unknown);
      this.unknown = undefined;
      if (typed) this.seek(typed.id, false);
      else void this.draw();
    } else {
      this.latest = undefined;
      this.turn++;
      this.showWords(
        message.type === "empty" ? message.message : "This workflow has no cells yet.",
      );
    }
  }

  goTo(id: string): void {
    this.seek(id, true);
    const location = this.latest?.parts.find(id)?.node?.location;
    if (location) send({ type: "follow", location });
  }

  toggleFold(id: string): void {
    const isOpen = this.shown?.states.get(id)?.isOpen;
    if (isOpen === undefined) return;
    this.ownFolds().set(id, isOpen);
    this.selected = id;
    this.sought = { id, takesFocus: true };
    void this.draw();
  }

  pickKey(key: string, prefix: string): void {
    this.overlays.pickKey({ key, prefix });
  }

  showPath(finding: PlacedFinding | undefined): void {
    this.canvas.showFault(finding && this.shown && pathOf(finding, this.shown.arrangement));
  }

  select(selected: string | Ends | undefined): void {
    this.selected = selected;
    this.paint();
  }

  deselect(): void {
    this.focus();
    this.select(undefined);
  }

  stateOf(id: string): PartState | undefined {
    return this.shown?.states.get(id);
  }

  private focus(): void {
    const stop = this.canvas.element.querySelector<SVGElement>('[tabindex="0"]');
    stop?.focus({ preventScroll: true });
  }

  private ownFolds(): Map<string, boolean> {
    const file = this.latest?.message.picture.location.file ?? "";
    const folds = this.folds.get(file) ?? new Map<string, boolean>();
    this.folds.set(file, folds);
    return folds;
  }

  private seek(id: string, takesFocus: boolean): void {
    const part = this.latest?.parts.find(id);
    this.unknown = part ? undefined : id;
    if (!part) return;
    for (const holder of holdersOf(part)) this.ownFolds().set(holder.id, false);
    this.sought = { id, takesFocus };
    if (this.canvas.node(id) && this.shown?.message === this.latest?.message) this.arrive();
    else void this.draw();
  }

  private arrive(): void {
    const { sought } = this;
    const node = this.canvas.node(sought?.id);
    this.sought = undefined;
    this.select(node?.name ?? this.selected);
    if (!node) return;
    if (sought?.takesFocus) node.element.focus({ preventScroll: true });
    this.viewport.bringIntoView(node.place.type === "box" ? node.place : node.place.heading);
  }

  private async draw(): Promise<void> {
    if (!this.latest) return;
    const { message, parts } = this.latest;
    const turn = ++this.turn;
    const announcement = setTimeout(() => {
      if (turn === this.turn && !this.isShowing(message)) this.showWords("Drawing the graph…");
    }, SLOW_LAYOUT_MS);
    try {
      const arrangement = new Arrangement(parts, new Map(this.ownFolds()));
      const laidOut = this.layouts.of(arrangement, NARROW.matches);
      const states = statesOf(arrangement, message.cells);
      const layout = await laidOut;
      if (layout && turn === this.turn) this.show({ message, arrangement, layout, states });
    } catch (error) {
      const cause = messageOf(error);
      if (turn === this.turn) this.showWords(`This graph could not be drawn: ${cause}.`);
    } finally {
      clearTimeout(announcement);
    }
  }

  private isShowing({ picture }: ShowPicture): boolean {
    return this.shown?.message.picture.location.file === picture.location.file;
  }

  private showWords(words: string): void {
    this.shown = undefined;
    this.graph.hidden = true;
    this.placeholder.textContent = words;
  }

  private show(shown: Shown): void {
    const { message, arrangement, layout } = shown;
    const isAnother = !this.isShowing(message);
    const [before, isMoved] = [this.canvas.nodes, layout !== this.shown?.layout];
    this.shown = shown;
    this.graph.hidden = false;
    this.placeholder.textContent = "";
    if (isMoved) this.canvas.draw(layout);
    this.header.show(message);
    setAttributes(this.canvas.element, { "aria-label": `Graph of ${message.picture.id}` });
    if (this.stage.classList.contains("last-good") !== message.isLastGood) {
      this.stage.classList.toggle("last-good");
      this.notice.replaceChildren(...(message.isLastGood ? [icon("warning"), LAST_GOOD] : []));
    }
    if (isAnother) {
      this.overlays.key = undefined;
      this.select(undefined);
      this.viewport.reset(layout, this.canvas.node(arrangement.standIn(START))?.place);
    } else if (isMoved) {
      const shift = this.viewport.rearrange(layout, before, this.canvas.nodes, this.selected);
      this.canvas.glideFrom(before, shift);
    }
    if (!isAnother || this.sought) this.arrive();
  }

  /** Lays all that is known over the drawing. */
  private paint(): void {
    if (!this.shown) return;
    const { shown, selected } = this;
    const { message, arrangement, states } = shown;
    const matches = this.search.show(arrangement.parts);
    const overlay = this.overlays.show(message.run, arrangement, selected);
    this.canvas.showStates(states, matches ? matchEmphasis(matches, arrangement) : overlay);
    this.canvas.showSelection(selected);

    const partState = typeof selected === "string" ? states.get(selected) : undefined;
    const line = typeof selected === "object" ? lineId(selected) : undefined;
    const [edge, ...parallel] = line ? arrangement.edges.filter((one) => lineId(one) === line) : [];
    if (partState) this.details.showPart(partState, message, this.overlays.current);
    else if (edge) this.details.showLine([edge, ...parallel], message);
    else this.details.showWhole(message);

    const firstError = message.findings.find(({ severity, path }) => severity === "error" && path);
    const unprompted = firstError && !overlay ? { ...firstError, prefix: "" } : undefined;
    this.showPath(partState?.findings.find((one) => isFault(one) && one.path) ?? unprompted);
  }
}
