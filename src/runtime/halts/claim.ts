// A store's claim lasts from `claim` to the next `save`. A store need not know that its claimant has died.
import { storedFormOf, type SavedRun } from "./halted-run.js";
import { SILENCE_MS } from "./holder.js";
import type { RunStore } from "./store.js";

const MOST_REMEMBERED = 1000;

/** When this process was first refused each revision of a run. */
const refusals = new Map<string, number>();

/** A claim that has stood for a minute with no save is a dead process's, and is lifted. */
export async function claim(store: RunStore, run: SavedRun): Promise<"won" | "lifted" | "lost"> {
  const { id, revision } = run;
  if (await store.claim(id, revision)) return "won";
  const key = `${revision} ${id}`;
  const since = refusals.get(key) ?? Date.now();
  refusals.set(key, since);
  for (const oldest of refusals.keys())
    if (refusals.size > MOST_REMEMBERED) refusals.delete(oldest);
  if (Date.now() - since < SILENCE_MS) return "lost";
  refusals.delete(key);
  if ((await store.load(id))?.revision !== revision) return "lost";
  await store.save(storedFormOf(run));
  return (await store.claim(id, revision)) ? "lifted" : "lost";
}
