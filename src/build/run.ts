import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { labelOf, type Agent } from "../agents/agent.js";
import type { Journal } from "../journal/journal.js";
import type { Ledger } from "../journal/ledger.js";
import { inTurn, join } from "../journal/turns.js";
import type { BuildContext } from "../project/build-context.js";

const RUN_QUEUE = "run ";

/**
 * A run lasts from the start of one launcher until none is left. Launchers that overlap are in the
 * same run, and share its limits, its pause and its outages.
 */
export interface Run {
  readonly id: string;
  /** Aborted once the user stops this launcher, or the holder of this ticket. */
  signalFor(ticket: string): AbortSignal;
  /** Why the agent cannot work, if any launcher has found that out since this one started. */
  outageOf(agent: Agent): string | undefined;
}

/** The launchers that are running now. */
export function launchersIn(ledger: Ledger): { ticket: string; run: string }[] {
  return ledger
    .places((queue) => queue.startsWith(RUN_QUEUE))
    .map(({ ticket, queue }) => ({ ticket, run: queue.slice(RUN_QUEUE.length) }));
}

/** Keeps this launcher in the run that is under way, or in a new one, while `work` lasts. */
export async function inRun<T>(context: BuildContext, work: (run: Run) => Promise<T>): Promise<T> {
  const { journal, signal } = context;
  const { id, place } = await inTurn(journal, { queue: "joining", signal }, () => {
    const id = launchersIn(journal.read())[0]?.run ?? randomUUID();
    return Promise.resolve({ id, place: join(journal, RUN_QUEUE + id) });
  });
  const earlierOutages = journal.read().outages.length;
  const stops = watchStops(journal, place.ticket, signal);
  try {
    return await work({
      id,
      signalFor: stops.signalFor,
      outageOf: (agent) =>
        journal
          .read()
          .outages.slice(earlierOutages)
          .find((outage) => outage.agent === labelOf(agent))?.message,
    });
  } finally {
    stops.end();
    place.leave();
  }
}

function watchStops(
  journal: Journal,
  launcher: string,
  signal: AbortSignal,
): { signalFor: Run["signalFor"]; end: () => void } {
  const controllers = new Map<string, AbortController>();
  const look = (): void => {
    const ledger = journal.read();
    for (const [ticket, controller] of controllers) {
      if (signal.aborted || ledger.isStopped(launcher) || ledger.isStopped(ticket)) {
        controller.abort();
      }
    }
  };
  const unwatch = journal.watch(look);
  signal.addEventListener("abort", look);
  return {
    signalFor(ticket) {
      const controller = new AbortController();
      setMaxListeners(0, controller.signal);
      controllers.set(ticket, controller);
      look();
      return controller.signal;
    },
    end() {
      unwatch();
      signal.removeEventListener("abort", look);
    },
  };
}
