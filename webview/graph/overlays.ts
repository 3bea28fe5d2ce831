import type { Arrangement } from "../../src/graph/arrangement.js";
import { instancesOf, usesOfKey } from "../../src/graph/marks.js";
import {
  blamedAmong,
  identifyRun,
  visitsOf,
  type Run,
  type Visit,
} from "../../src/graph/visits.js";
import { keyEmphasis, runEmphasis, type Emphasis } from "./emphasis.js";
import { send } from "./host.js";
import type { Intents } from "./intents.js";
import type { NumberedVisit } from "./step-facts.js";
import { BlameStrip, KeyStrip, RunStrip } from "./strips.js";

/** The key and the run that are laid over the graph. While a key is picked, it hides the run. */
export class Overlays {
  private readonly keyStrip = new KeyStrip(() => this.pickKey(undefined));
  private readonly runStrip = new RunStrip(
    (by) => this.step(by),
    () => this.hideRun(),
  );
  private readonly blameStrip = new BlameStrip(() => this.goToBlamed());
  readonly elements = [this.runStrip.element, this.blameStrip.element, this.keyStrip.element];
  key?: string;
  /** The step of the run that is at the selected part. */
  current?: NumberedVisit;
  private blamed?: Visit;
  private run?: Run;
  private hiddenRun?: string;
  private visits: readonly Visit[] = [];
  private at = -1;

  constructor(
    private readonly intents: Intents,
    private readonly onChange: () => void,
  ) {}

  pickKey(key: Overlays["key"]): void {
    this.key = key;
    this.onChange();
  }

  step(by: 1 | -1): void {
    const from = this.at < 0 && by < 0 ? this.visits.length : this.at;
    this.goTo(from + by);
  }

  /** What the strips say, for a picture that is saved. */
  captions(): string[] {
    return this.elements
      .filter(({ hidden }) => !hidden)
      .map(({ textContent }) => textContent.trim());
  }

  show(run: Run | undefined, shown: Arrangement, selected: unknown): Emphasis | undefined {
    if (run?.id !== this.run?.id) this.at = -1;
    if (!run) this.hiddenRun = undefined;
    this.run = run && identifyRun(run) !== this.hiddenRun ? run : undefined;
    this.visits = this.run ? visitsOf(this.run, shown.parts) : [];
    const blamed = this.run && blamedAmong(this.visits, this.run);
    // As in `run`, a cell that has no code is never to blame.
    this.blamed = blamed && !shown.parts.find(blamed.id)?.node?.prompt ? blamed : undefined;
    const isAtSelected = (): boolean =>
      selected !== undefined && this.visits[this.at]?.id === selected;
    const isBlamed = this.blamed !== undefined && this.blamed.id === selected;
    const last = this.visits.findLastIndex((it) => (isBlamed ? it === blamed : it.id === selected));
    if (!isAtSelected() && last >= 0) this.at = last;
    const visit = isAtSelected() ? this.visits[this.at] : undefined;
    this.current = visit && { visit, number: this.at + 1, isBlamed: visit === this.blamed };
    this.runStrip.show(this.run, this.visits.length, visit && this.at);
    this.blameStrip.show(this.blamed, this.run?.blame);
    const marked = { blamed: this.blamed, suspects: this.run?.scenario?.suspects };
    return this.showKey(shown) ?? (this.run && runEmphasis(this.visits, marked, shown));
  }

  private goTo(at: number): void {
    const visit = this.visits[at];
    if (!visit) return;
    this.at = at;
    this.intents.goTo(visit.id);
  }

  private goToBlamed(): void {
    if (this.blamed) this.goTo(this.visits.indexOf(this.blamed));
  }

  private showKey(shown: Arrangement): Emphasis | undefined {
    const { key } = this;
    const { parts } = shown;
    const uses = key === undefined ? [] : usesOfKey(key, instancesOf(parts.within(parts.top)));
    const picked = key !== undefined && uses.length > 0 ? { key, uses } : undefined;
    this.keyStrip.show(picked);
    return picked && keyEmphasis(picked.key, shown);
  }

  private hideRun(): void {
    this.hiddenRun = this.run && identifyRun(this.run);
    send({ type: "hideRun" });
    this.onChange();
  }
}
