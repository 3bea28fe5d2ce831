import type { Layout } from "../../src/graph/layout.js";
import type { ShowPicture, ToGraph } from "../../src/graph/messages.js";
import { START } from "../../src/manifest/workflow.js";
import { element, setAttributes } from "../dom.js";
import { Canvas, type DrawnNode } from "./canvas.js";
import { Details } from "./details.js";
import { Header, ZOOM_STEP } from "./header.js";
import { send } from "./host.js";
import { icon } from "./icon.js";
import { Layouts } from "./layouts.js";
import { neighbourFor } from "./neighbours.js";
import { type Standing, standingsOf } from "./standing.js";
import { Viewport } from "./viewport.js";

const NARROW = matchMedia("(max-width: 480px)");
/** A layout that is quicker than this is never announced. */
const SLOW_LAYOUT_MS = 400;
const LAST_GOOD = "The manifest cannot be read just now. This is its last good graph.";

/** The whole view: it takes the host's messages and the user's keys and clicks. */
export class GraphView {
  private readonly layouts = new Layouts();
  private readonly canvas = new Canvas();
  private readonly viewport = new Viewport(this.canvas.element);
  private readonly header = new Header(this.viewport);
  private readonly details = new Details(() => this.deselect());
  private readonly notice = element("p", { class: "notice row", role: "status" });
  private readonly placeholder = element("p", { class: "placeholder", role: "status" });
  private readonly stage = element("div", { class: "stage" }, this.viewport.element, this.notice);
  private readonly graph = element("div", { class: "graph", hidden: "" });
  readonly element = element("main", {}, this.graph, this.placeholder);

  private latest?: ToGraph;
  private shown?: { readonly message: ShowPicture; readonly layout: Layout };
  private standings = new Map<string, Standing>();
  private selected?: string;

  constructor() {
    this.graph.append(this.header.element, this.stage, this.details.element);
    this.viewport.element.addEventListener("click", (event) => this.onClick(event));
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    NARROW.addEventListener("change", () => {
      if (this.latest) void this.receive({ ...this.latest });
    });
  }

  async receive(message: ToGraph): Promise<void> {
    this.latest = message;
    if (message.type === "empty") this.showWords(message.message);
    else if (message.picture.nodes.length === 0) this.showWords("This workflow has no cells yet.");
    else await this.layOutAndShow(message);
  }

  private async layOutAndShow(message: ShowPicture): Promise<void> {
    const announcement = setTimeout(() => {
      if (this.latest === message && !this.isShowing(message)) this.showWords("Drawing the graph…");
    }, SLOW_LAYOUT_MS);
    try {
      const layout = await this.layouts.of(message.picture, NARROW.matches);
      if (layout && this.latest === message) this.show(message, layout);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      if (this.latest === message) this.showWords(`This graph could not be drawn: ${cause}.`);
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

  private show(message: ShowPicture, layout: Layout): void {
    const isAnother = !this.isShowing(message);
    this.graph.hidden = false;
    this.placeholder.textContent = "";
    if (layout !== this.shown?.layout) {
      this.canvas.draw(layout);
      this.viewport.resize(layout);
    }
    this.shown = { message, layout };
    this.standings = standingsOf(message);
    this.header.show(message);
    this.canvas.showStandings(this.standings);
    setAttributes(this.canvas.element, { "aria-label": `Graph of ${message.picture.id}` });
    if (this.stage.classList.contains("last-good") !== message.isLastGood) {
      this.stage.classList.toggle("last-good");
      this.notice.replaceChildren(...(message.isLastGood ? [icon("warning"), LAST_GOOD] : []));
    }
    this.select(isAnother ? undefined : this.selected);
    if (isAnother) this.viewport.reset(this.canvas.node(START)?.element);
  }

  private select(name: string | undefined): void {
    const standing = name === undefined ? undefined : this.standings.get(name);
    this.selected = standing?.node.name;
    this.canvas.showSelection(standing);
    this.details.show(standing, this.shown?.message.actions ?? []);
  }

  private deselect(): void {
    this.canvas.node(this.selected)?.element.focus({ preventScroll: true });
    this.select(undefined);
  }

  private goTo({ name, element }: DrawnNode): void {
    this.select(name);
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  private reveal(drawn: DrawnNode, keepFocus: boolean): void {
    this.goTo(drawn);
    const location = this.standings.get(drawn.name)?.node.location;
    if (location) send({ type: "reveal", node: drawn.name, location, keepFocus });
  }

  private onClick({ target, detail: clicks }: MouseEvent): void {
    const node = this.canvas.nodeAt(target);
    if (node) this.reveal(node, clicks < 2);
    else if (target !== this.viewport.element && clicks < 2) this.select(undefined);
  }

  private onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const node = this.canvas.nodeAt(event.target);
    const neighbour = node && neighbourFor(key, node, this.canvas.nodes);
    if (neighbour) this.goTo(neighbour);
    else if (node && (key === "Enter" || key === " ")) this.reveal(node, key === " ");
    else if (key === "Escape") this.deselect();
    else if (key === "+" || key === "=") this.viewport.zoomBy(ZOOM_STEP);
    else if (key === "-") this.viewport.zoomBy(1 / ZOOM_STEP);
    else if (key === "0") this.viewport.fit();
    else return;
    event.preventDefault();
  }
}
