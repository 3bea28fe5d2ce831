// JavaScript cannot stop a call, so one that is interrupted may run on. Until it ends, it is a stray.
import type { Run, Scope, Stray } from "./engine.js";
import { type Path, isWithin } from "./result.js";

export function addStray(run: Run, path: Path, call: Promise<unknown>, patienceMs: number): void {
  const strays = (run.strays ??= new Set());
  const forget = (): boolean => strays.delete(stray);
  const stray = { path, ended: call.then(forget, forget), deadline: run.engine.now() + patienceMs };
  strays.add(stray);
}

/** Those of the step at this path, and of the steps inside it. */
export function straysIn({ strays }: Run, path: Path): Stray[] {
  return [...(strays ?? [])].filter((stray) => isWithin(stray.path, path));
}

/**
 * Waits for a step's strays, and says whether all have ended. Where the scope is interrupted, it
 * waits `lastMs` more at most.
 */
export async function haveStopped(path: Path, scope: Scope, lastMs = 0): Promise<boolean> {
  const { run, interruption } = scope;
  const strays = straysIn(run, path);
  if (strays.length === 0) return true;
  const ms = Math.max(...strays.map(({ deadline }) => deadline)) - run.engine.now();
  const stops: (() => void)[] = [];
  await new Promise<unknown>((resolve) => {
    const endIn = (left: number): void => void stops.push(run.engine.after(left, () => resolve(0)));
    endIn(Math.max(ms, 0));
    stops.push(interruption.listen(() => endIn(lastMs)));
    void Promise.all(strays.map(({ ended }) => ended)).then(resolve);
  });
  for (const stop of stops) stop();
  return straysIn(run, path).length === 0;
}
