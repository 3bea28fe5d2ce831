// How long the probe waits for code that is wrong on purpose, and so may never settle.
import { types } from "node:util";

const WAIT_MS = 1000;

export const GIVEN_UP = Symbol("given up");

export function orGiveUp(result: unknown): unknown {
  if (!types.isPromise(result)) return result;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, WAIT_MS, GIVEN_UP);
    void result.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
