import type * as vscode from "vscode";
import type { LayoutRequest } from "../../graph/from-graph.js";
import type { LaidOut } from "../../graph/messages.js";
import type { Sketch } from "../../graph/sketch.js";
import type { ViewModel } from "../../graph/view-model.js";
import { messageOf } from "../../syntax/words.js";
import type { Habit } from "./foresight.js";
import type { LayoutThread } from "./thread.js";

/** What all of a window's pages share. `memory` outlasts the window. */
export interface LayoutService {
  readonly thread: LayoutThread;
  readonly memory: vscode.Memento;
  /** Those that work ahead for no page. They give way to any page that asks. */
  readonly guessers: Set<Layouts>;
}

export type Place = "panel" | "sidebar";

/** The layouts for one page. A request takes the place of the one before, which is then not answered. */
export class Layouts {
  private underWay: { readonly shape: string; readonly controller: AbortController } | undefined;
  private readonly key: string;

  constructor(
    private readonly service: LayoutService,
    place: Place,
    private readonly answer: (message: LaidOut) => void,
  ) {
    this.key = `graph.habit.${place}`;
    service.thread.start();
  }

  async grant({ sketch, ruler }: LayoutRequest): Promise<void> {
    const habit: Habit = { ruler, isNarrow: sketch.isNarrow };
    const isNew = JSON.stringify(habit) !== JSON.stringify(this.service.memory.get(this.key));
    if (isNew) void this.service.memory.update(this.key, habit);
    for (const guesser of this.service.guessers) guesser.giveUp();
    await this.layOut(sketch);
  }

  /** Answers what the page is likely to ask of this scene. A wrong guess only costs the time saved. */
  async foresee(viewModel: ViewModel): Promise<void> {
    const habit = this.service.memory.get<Habit>(this.key);
    if (!habit || viewModel.picture.nodes.length === 0) return;
    const { likelySketchOf } = await import("./foresight.js");
    // The page may be waiting for what is under way, so a guess never takes its place.
    if (!this.underWay) await this.layOut(likelySketchOf(viewModel, habit));
  }

  giveUp(): void {
    this.underWay?.controller.abort();
    this.underWay = undefined;
  }

  private async layOut(sketch: Sketch): Promise<void> {
    const shape = JSON.stringify(sketch);
    if (shape === this.underWay?.shape) return;
    this.giveUp();
    const controller = new AbortController();
    this.underWay = { shape, controller };
    const outcome = await this.service.thread.layOut(sketch, controller.signal).then(
      (layout) => ({ layout }),
      (error: unknown) => ({ fault: messageOf(error) }),
    );
    if (controller.signal.aborted) return;
    this.underWay = undefined;
    this.answer({ type: "laidOut", shape, ...outcome });
  }
}
