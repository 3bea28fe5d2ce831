import type { PlacedFinding } from "./cell-states.js";

/** What the panes and bars may ask of the view. */
export interface Intents {
  /** Selects a part, and unfolds whatever hides it. */
  goTo(id: string): void;
  toggleFold(id: string): void;
  /** The prefix says in which use of which workflow. */
  pickKey(key: string, prefix: string): void;
  showPath(finding: PlacedFinding): void;
  deselect(): void;
}
