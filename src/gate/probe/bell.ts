import type { Readable } from "node:stream";
import { clearTimeout, setTimeout } from "node:timers";

/** Each end of the talk looks for the other's files now and then. Where a pipe joins them, it is told when to. */
export class Bell {
  private isWired = false;
  private wake?: () => void;

  /** Anything that comes through this pipe rings it. */
  wire(pipe: Readable): void {
    this.isWired = true;
    pipe.on("data", () => this.wake?.()).once("end", () => (this.isWired = false));
  }

  /** Until the next look, after so long with nothing new. */
  sleep(silentMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        resolve();
      };
      const timer = setTimeout(wake, this.isWired ? 20 : Math.min(1 + silentMs / 10, 20));
      this.wake = wake;
    });
  }
}
