import type { Arrangement } from "../../src/graph/arrangement.js";
import { flowOfKey } from "../../src/graph/key-flow.js";
import { WITHIN } from "../../src/graph/parts.js";
import { identifyRun, visitsOf, type Run, type Visit } from "../../src/graph/visits.js";
import { keyEmphasis, runEmphasis, type Emphasis } from "./emphasis.js";
import { send } from "./host.js";
import type { Intents } from "./intents.js";
import { KeyStrip, RunStrip } from "./strips.js";

/** The key and the run that are laid over the graph. While a key is picked, it hides the run. */
export class Overlays {
  private readonly keyStrip = new KeyStrip(() => this.pickKey(undefined));
  private readonly runStrip = new RunStrip(
    (by) => this.step(by),
    () => this.hideRun(),
  );
  readonly elements = [this.runStrip.element, this.keyStrip.element];
  key?: { readonly key: string; readonly prefix: string };
  /** The step of the run that is at the selected part. */
  current?: { readonly visit: Visit; readonly number: number };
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
    const visit = this.visits[from + by];
    if (!visit) return;
    this.at = from + by;
    this.intents.goTo(visit.id);
  }

  show(run: Run | undefined, shown: Arrangement, selected: unknown): Emphasis | undefined {
    if (run?.id !== this.run?.id) this.at = -1;
    if (!run) this.hiddenRun = undefined;
    this.run = run && identifyRun(run) !== this.hiddenRun ? run : undefined;
    this.visits = this.run ? visitsOf(this.run, shown.parts) : [];
    const isAtSelected = (): boolean =>
      selected !== undefined && this.visits[this.at]?.id === selected;
    const last = this.visits.findLastIndex(({ id }) => id === selected);
    if (!isAtSelected() && last >= 0) this.at = last;
    const visit = isAtSelected() ? this.visits[this.at] : undefined;
    this.current = visit && { visit, number: this.at + 1 };
    this.runStrip.show(this.run, this.visits.length, visit && this.at);
    return this.showKey(shown) ?? (this.run && runEmphasis(this.visits, shown));
  }

  private showKey(shown: Arrangement): Emphasis | undefined {
    const { key = "", prefix = "" } = this.key ?? {};
    const holder = prefix === "" ? undefined : shown.parts.find(prefix.slice(0, -WITHIN.length));
    const traffic = (holder ? shown.parts.inside(holder) : shown.parts.top)[0]?.instance.sheet
      .traffic;
    const flow = this.key && traffic && flowOfKey(key, traffic);
    this.keyStrip.show(flow && { key, flow });
    return flow && keyEmphasis(flow, prefix, shown);
  }

  private hideRun(): void {
    this.hiddenRun = this.run && identifyRun(this.run);
    send({ type: "hideRun" });
    this.onChange();
  }
}
