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
  const unwatch = watchFolder(folder, () => bell.emit("change"));
  try {
    for (;;) {
      const found = find();
      if (found !== undefined) return found;
      await once(bell, "change", { signal });
    }
  } finally {
    unwatch();
  }
}

/** Rings when a file in the folder changes, and anyway at these intervals. Gives what ends that. */
export function watchFolder(folder: string, ring: () => void, everyMs = UNTOLD_MS): () => void {
  const watcher = tryToWatch(folder, ring);
  const timer = setInterval(ring, everyMs);
  return () => {
    clearInterval(timer);
    watcher?.close();
  };
}

/** Undefined where the system has no watch to spare. */
function tryToWatch(folder: string, ring: () => void): FSWatcher | undefined {
  try {
    return watch(folder, ring).on("error", ring);
  } catch {
    return undefined;
  }
}
