import type * as vscode from "vscode";
import type { FromGraph } from "../../graph/from-graph.js";
import type { ToGraph } from "../../graph/messages.js";
import { Layouts, type LayoutService, type Place } from "../layout/layouts.js";
import { servePage } from "./page.js";

/** What the user asks for in the page. */
export type PageRequest = Exclude<FromGraph, { type: "ready" | "layOut" }>;

const FIRST_DRAWING_MS = 1000;
/** A larger picture goes ahead of its contracts, which are half of its weight and are not drawn. */
const MOST_NODES_AT_ONCE = 500;

/** One page that draws the graph: the sidebar's, or the panel's. */
export class GraphSurface {
  isMap = false;
  readonly place: Place;
  private hasLoaded = false;
  private isGone = false;
  /** What the page shows, and which manifest that is of. */
  private latest: { readonly text: string; readonly file?: string } | undefined;
  private readonly layouts: Layouts;

  constructor(
    private readonly holder: vscode.WebviewView | vscode.WebviewPanel,
    service: LayoutService,
    receive: (request: PageRequest, surface: GraphSurface) => Promise<void>,
  ) {
    servePage(holder.webview, "graph", "Workflow graph");
    this.place = "viewColumn" in holder ? "panel" : "sidebar";
    this.layouts = new Layouts(service, this.place, (answer) => this.post(JSON.stringify(answer)));
    holder.webview.onDidReceiveMessage(async (raw: unknown) => {
      const { fromGraphSchema } = await import("../../graph/from-graph.js");
      const message = fromGraphSchema.safeParse(raw).data;
      if (message?.type === "ready") this.greet();
      else if (message?.type === "layOut") await this.layouts.grant(message);
      else if (message) await receive(message, this);
    });
    holder.onDidDispose(() => {
      this.isGone = true;
      this.layouts.giveUp();
    });
  }

  get isInSight(): boolean {
    return !this.isGone && this.holder.visible;
  }

  /** The editor group that it fills, where it is a panel. */
  get column(): vscode.ViewColumn | undefined {
    return "viewColumn" in this.holder ? this.holder.viewColumn : undefined;
  }

  show(message: ToGraph): void {
    const file = message.type === "show" ? message.picture.location.file : undefined;
    const isAnother = message.type === "show" && file !== this.latest?.file;
    const isStaged = isAnother && message.picture.nodes.length > MOST_NODES_AT_ONCE;
    if (isAnother) void this.layouts.foresee(message);
    if (isStaged)
      this.post(JSON.stringify({ ...message, contracts: undefined, traffic: undefined }));

    const text = JSON.stringify(message);
    if (text === this.latest?.text) return;
    this.latest = { text, file };
    if (isStaged) this.repeatIn(FIRST_DRAWING_MS);
    else this.post(text);
  }

  select(node: string): void {
    const message: ToGraph = { type: "select", node };
    if (this.isInSight && !this.isMap) this.post(JSON.stringify(message));
  }

  /**
   * A page that is moved to another window or container loads anew, and knows nothing. The first
   * one all but surely has what the editor held for it, and is left to draw that in peace.
   */
  private greet(): void {
    this.repeatIn(this.hasLoaded ? 0 : FIRST_DRAWING_MS);
    this.hasLoaded = true;
  }

  private repeatIn(ms: number): void {
    setTimeout(() => this.latest && this.post(this.latest.text), ms);
  }

  /** The editor copies an object at each of four hops, and passes bytes on as they are. */
  private post(json: string): void {
    if (!this.isGone) void this.holder.webview.postMessage(new TextEncoder().encode(json));
  }
}
