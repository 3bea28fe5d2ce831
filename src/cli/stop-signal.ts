import { setMaxListeners } from "node:events";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Is aborted when this process is told to stop. */
export function stopController(): AbortController {
  const controller = new AbortController();
  // Every cell that runs a process or waits for its turn listens, and there may be any number.
  setMaxListeners(0, controller.signal);
  for (const name of STOP_SIGNALS) process.once(name, () => controller.abort());
  return controller;
}

let stop: AbortController | undefined;

/** A command that asks for the signal gets to tidy up; any other ends at once on Ctrl+C. */
export function stopSignal(): AbortSignal {
  return (stop ??= stopController()).signal;
}
