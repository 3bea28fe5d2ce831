import { Arrangement, type Ends } from "../../src/graph/arrangement.js";
import type { Layout } from "../../src/graph/layout.js";
import { findingsIn, instancesOf, waysTo } from "../../src/graph/marks.js";
import type { LaidOut, NodeName, ShowPicture, ToGraph } from "../../src/graph/messages.js";
import type { Part } from "../../src/graph/part.js";
import { holdersOf, Parts } from "../../src/graph/parts.js";
import { START } from "../../src/manifest/workflow.js";
import { messageOf } from "../../src/syntax/words.js";
import { element, setAttributes } from "../dom.js";
import { Canvas } from "./canvas.js";
import {
  isFault,
  statesOf,
  worstFirst,
  type PartState,
  type PlacedFinding,
} from "./cell-states.js";
import { Details } from "./details.js";
import { endsOf, lineId, matchEmphasis } from "./emphasis.js";
import { Header } from "./header.js";
import { send } from "./host.js";
import { icon } from "./icon.js";
import type { Intents } from "./intents.js";
import { Layouts } from "./layouts.js";
import { Overlays } from "./overlays.js";
import { Search } from "./search.js";
import { snapshotOf } from "./snapshot.js";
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
  /** With those of the workflows inside it. */
  readonly findings: readonly PlacedFinding[];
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
  /** The names at the cursor, where they were typed after the latest picture. */
  private unknown: readonly NodeName[] = [];
  /** The files of the unfolded workflows, as the editor was last told of them. */
  private unfolded = "[]";
  private isExportWanted = false;

  constructor() {
    this.stage.append(this.search.element, this.viewport.element, this.notice);
    const middle = element("div", { class: "middle" }, ...this.overlays.elements, this.stage);
    this.graph.append(this.header.element, middle, this.details.element);
    NARROW.addEventListener("change", () => void this.draw());
  }

  receive(message: Exclude<ToGraph, LaidOut>): void {
    if (message.type === "select") this.followCursor(message.nodes);
    else if (message.type === "export") this.export();
    else if (message.type === "show" && message.picture.nodes.length > 0) {
      this.latest = { message, parts: new Parts(message) };
      for (const [id, isFolded] of message.folds ?? []) this.ownFolds().set(id, isFolded);
      const typed = this.partAmong(this.unknown);
      this.unknown = [];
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

  pickKey(key: string): void {
    this.overlays.pickKey(key);
  }

  /** Waits for the latest picture to be drawn. */
  export(): void {
    const { shown } = this;
    this.isExportWanted = this.latest !== undefined && shown?.message !== this.latest.message;
    if (!shown || this.isExportWanted) return;
    // The selection is the user's place in the picture, and no part of it.
    this.canvas.showSelection(undefined);
    const captions = [shown.message.picture.id, ...this.overlays.captions()];
    const svg = snapshotOf(this.canvas.element, shown.layout, captions);
    this.canvas.showSelection(this.selected);
    send({ type: "export", svg, folds: [...this.ownFolds()] });
  }

  showPath(finding: PlacedFinding | undefined): void {
    const shown = this.shown?.arrangement;
    this.canvas.showFault(finding && shown ? endsOf(waysTo(finding, shown.parts), shown) : []);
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

  private followCursor(names: readonly NodeName[]): void {
    const part = this.partAmong(names);
    this.unknown = part ? [] : names;
    if (part) this.seek(part.id, false);
  }

  /** A workflow may be used many times. The use with the selection comes first, then those in sight. */
  private partAmong(names: readonly NodeName[]): Part | undefined {
    const { latest, selected } = this;
    if (!latest || names.length === 0) return undefined;
    const { parts } = latest;
    const current = typeof selected === "string" ? parts.find(selected) : undefined;
    const inSight = new Arrangement(parts, this.ownFolds()).shown;
    return instancesOf([...(current ? [current] : []), ...inSight, ...parts.within(parts.top)])
      .flatMap(({ sheet, prefix }) => {
        const id = prefix === "" ? undefined : sheet.picture.id;
        return names.filter(({ workflow }) => workflow === id).map(({ node }) => prefix + node);
      })
      .flatMap((id) => parts.find(id) ?? [])[0];
  }

  private seek(id: string, takesFocus: boolean): void {
    const part = this.latest?.parts.find(id);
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
      const findings = worstFirst(findingsIn(parts));
      const layout = await laidOut;
      if (layout && turn === this.turn)
        this.show({ message, arrangement, layout, states, findings });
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
    this.header.show(message, shown.findings);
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
    this.tellOfUnfolded(arrangement);
    if (this.isExportWanted) this.export();
  }

  private tellOfUnfolded({ shown }: Arrangement): void {
    const inner = instancesOf(shown).filter(({ prefix }) => prefix !== "");
    const files = inner.map(({ sheet }) => sheet.picture.location.file);
    if (JSON.stringify(files) !== this.unfolded) send({ type: "unfolded", files });
    this.unfolded = JSON.stringify(files);
  }

  /** Lays all that is known over the drawing. */
  private paint(): void {
    if (!this.shown) return;
    const { shown, selected } = this;
    const { message, arrangement, states, findings } = shown;
    const matches = this.search.show(arrangement.parts);
    const overlay = this.overlays.show(message.run, arrangement, selected);
    this.canvas.showStates(states, matches ? matchEmphasis(matches, arrangement) : overlay);
    this.canvas.showSelection(selected);

    const partState = typeof selected === "string" ? states.get(selected) : undefined;
    const line = typeof selected === "object" ? lineId(selected) : undefined;
    const [edge, ...parallel] = line ? arrangement.edges.filter((one) => lineId(one) === line) : [];
    if (partState) this.details.showPart(partState, message, this.overlays.current);
    else if (edge) this.details.showLine([edge, ...parallel], message);
    else this.details.showWhole(message, findings);

    const firstError = findings.find(({ severity, path }) => severity === "error" && path);
    // A run is always there, and must not hide an error. A key is shown only while it is asked for.
    const unprompted = this.overlays.key === undefined ? firstError : undefined;
    this.showPath(partState?.findings.find((one) => isFault(one) && one.path) ?? unprompted);
  }
}
