import type { PlacedFinding } from "./cell-states.js";

/** What the panes and bars may ask of the view. */
export interface Intents {
  /** Selects a part, and unfolds whatever hides it. */
  goTo(id: string): void;
  toggleFold(id: string): void;
  pickKey(key: string): void;
  showPath(finding: PlacedFinding): void;
  deselect(): void;
  export(): void;
}
