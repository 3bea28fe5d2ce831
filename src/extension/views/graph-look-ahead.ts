import { Layouts, type LayoutService, type Place } from "../layout/layouts.js";
import type { Shown } from "./graph-choice.js";
import { type Drawings, MOST_DRAWINGS } from "./graph-drawings.js";

/** By then the editor has finished opening the manifest, and the page drawing it. */
const PAUSE_MS = 1000;

export interface Likely {
  /** The likeliest first. */
  readonly workflows: readonly Shown[];
  readonly place: Place;
}

/** In a quiet moment, has the graphs laid out that the user is likely to want next. */
export class LookAhead {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly service: LayoutService,
    private readonly drawings: Drawings,
    private readonly likely: () => Likely,
  ) {}

  /** A look that is under way ends with its present workflow. */
  soon(): void {
    clearTimeout(this.timer);
    // A graph that fails here fails again when it is wanted, and then says why.
    const timer = setTimeout(() => void this.look(timer).catch(() => undefined), PAUSE_MS);
    this.timer = timer;
  }

  private async look(timer: NodeJS.Timeout): Promise<void> {
    const { workflows, place } = this.likely();
    const layouts = new Layouts(this.service, place, () => undefined);
    this.service.guessers.add(layouts);
    try {
      for (const { root, workflow } of workflows.slice(0, MOST_DRAWINGS - 1)) {
        if (timer !== this.timer) return;
        const drawing = await this.drawings.of(root, workflow.location.file);
        if (drawing) await layouts.foresee(drawing);
      }
    } finally {
      this.service.guessers.delete(layouts);
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
