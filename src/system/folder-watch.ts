import { EventEmitter, once } from "node:events";
import { watch, type FSWatcher } from "node:fs";

/** Some file systems, such as those of a network, tell of no change. */
const UNTOLD_MS = 3000;

/** Sleeps until `find` finds something. The system wakes it when a file in the folder changes. */
export async function whenFound<T>(
  folder: string,
  find: () => T | undefined,
  signal: AbortSignal,
): Promise<T> {
  signal.throwIfAborted();
  const bell = new EventEmitter();
  const ring = (): void => void bell.emit("change");
  const watcher = tryToWatch(folder, ring);
  const timer = setInterval(ring, UNTOLD_MS);
  try {
    for (;;) {
      const found = find();
      if (found !== undefined) return found;
      await once(bell, "change", { signal });
    }
  } finally {
    clearInterval(timer);
    watcher?.close();
  }
}

/** Undefined where the system has no watch to spare. */
function tryToWatch(folder: string, ring: () => void): FSWatcher | undefined {
  try {
    return watch(folder, ring).on("error", ring);
  } catch {
    return undefined;
  }
}
