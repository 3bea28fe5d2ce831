// The gate's end of type-checker.ts.
import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import pLimit from "p-limit";
import { BRIEF_WORK_FLAGS } from "../../system/brief-work.js";
import { shippedFile } from "../../system/installation.js";
import { environmentForTests } from "../../system/processes/environment.js";
import type { Checkout } from "../checkout.js";
import type { TypeRequest } from "./request.js";

let checker: ChildProcess | undefined;
/** The checker, for as long as it has had no question. */
let unasked: ChildProcess | undefined;
const oneAtATime = pLimit(1);

/** Nothing waits for it. Where it fails, the first question says so. */
export function warmUpChecker(env: NodeJS.ProcessEnv, request: TypeRequest): void {
  if (checker) return;
  unasked = startedChecker(env);
  unasked.send({ ...request, isWarmUp: true }, () => undefined);
}

/** Gives its core back, where there turns out to be nothing to check. */
export function endWarmUp(): void {
  if (unasked === checker) checker = undefined;
  unasked?.kill("SIGKILL");
}

export function askWarmChecker(
  { around, env, signal }: Checkout,
  request: TypeRequest,
): Promise<string> {
  return oneAtATime(async () => {
    const child = startedChecker(env);
    unasked = undefined;
    const seconds = around.project.settings.testSeconds;
    const over = new AbortController();
    const timer = setTimeout(() => over.abort(), seconds * 1000);
    const giveUp = (): void => over.abort();
    // Ctrl+C may have ended it already. Without a callback, that would be an uncaught error.
    child.once("exit", giveUp).send(request, (error) => error && giveUp());
    try {
      return String(
        (await once(child, "message", { signal: AbortSignal.any([signal, over.signal]) }))[0],
      );
    } catch {
      checker = undefined;
      child.kill("SIGKILL");
      signal.throwIfAborted();
      return `The type checker gave no answer within ${seconds} s.`;
    } finally {
      clearTimeout(timer);
      child.off("exit", giveUp);
    }
  });
}

/** It keeps this process up no longer than the timer of a question does, and ends with it. */
function startedChecker(env: NodeJS.ProcessEnv): ChildProcess {
  if (checker) return checker;
  const child = fork(shippedFile("dist/type-checker.js"), {
    env: environmentForTests(env),
    execArgv: BRIEF_WORK_FLAGS,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const end = (): void => void child.kill("SIGKILL");
  process.once("exit", end);
  child.once("exit", () => {
    process.off("exit", end);
    if (checker === child) checker = undefined;
  });
  child.unref();
  child.channel?.unref();
  return (checker = child);
}
