import type * as vscode from "vscode";
import type { FromGraph } from "../../graph/from-graph.js";
import type { NodeName, ToGraph } from "../../graph/messages.js";
import type { Sketch } from "../../graph/sketch.js";
import { messageOf } from "../../syntax/words.js";
import type { LayoutThread } from "./layout-thread.js";
import { servePage } from "./page.js";

/** What the user asks for in the page. */
export type PageRequest = Exclude<FromGraph, { type: "ready" | "layOut" | "unfolded" }>;

/** One page that draws the graph: the sidebar's, or the panel's. */
export class GraphSurface {
  isMap = false;
  private isGone = false;
  /** What the page shows, as JSON. */
  private latest: string | undefined;
  private unfolded: readonly string[] = [];
  private layoutUnderWay: AbortController | undefined;

  constructor(
    private readonly holder: vscode.WebviewView | vscode.WebviewPanel,
    private readonly thread: LayoutThread,
    receive: (request: PageRequest, surface: GraphSurface) => Promise<void>,
  ) {
    servePage(holder.webview, "graph", "Workflow graph");
    // ELK loads while the editor makes the page.
    thread.start();
    holder.webview.onDidReceiveMessage(async (raw: unknown) => {
      const { fromGraphSchema } = await import("../../graph/from-graph.js");
      const message = fromGraphSchema.safeParse(raw).data;
      if (message?.type === "ready") this.showAgain();
      else if (message?.type === "layOut") await this.layOut(message.sketch);
      else if (message?.type === "unfolded") this.unfolded = message.files;
      else if (message) await receive(message, this);
    });
    holder.onDidDispose(() => {
      this.isGone = true;
      this.layoutUnderWay?.abort();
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
    const text = JSON.stringify(message);
    if (text === this.latest) return;
    this.latest = text;
    this.post(text);
  }

  select(nodes: NodeName[]): void {
    const message: ToGraph = { type: "select", nodes };
    if (this.isInSight && !this.isMap) this.post(JSON.stringify(message));
  }

  askForExport(): void {
    this.post(JSON.stringify({ type: "export" } satisfies ToGraph));
  }

  /** Whether it has the workflow of this file unfolded, where the user can see it. */
  hasUnfolded(file: string): boolean {
    return this.isInSight && !this.isMap && this.unfolded.includes(file);
  }

  /** A page that is moved to another window or container loads anew, and knows nothing. */
  private showAgain(): void {
    this.unfolded = [];
    if (this.latest !== undefined) this.post(this.latest);
  }

  /** A page asks again only when it has its answer, or has stopped waiting for it. */
  private async layOut(sketch: Sketch): Promise<void> {
    this.layoutUnderWay?.abort();
    const { signal } = (this.layoutUnderWay = new AbortController());
    const outcome = await this.thread.layOut(sketch, signal).then(
      (layout) => ({ layout }),
      (error: unknown) => ({ fault: messageOf(error) }),
    );
    const answer: ToGraph = { type: "laidOut", shape: JSON.stringify(sketch), ...outcome };
    if (!signal.aborted) this.post(JSON.stringify(answer));
  }

  /** The editor copies an object at each of four hops, and passes bytes on as they are. */
  private post(json: string): void {
    if (!this.isGone) void this.holder.webview.postMessage(new TextEncoder().encode(json));
  }
}
