import { spawn as spawnNode, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import spawn from "cross-spawn";
import { LONGEST_TIMER_MS } from "../../runtime/local/timer.js";
import { shippedFile } from "../installation.js";
import type { Program as PlainProgram } from "./run-program.js";
import { inSandbox } from "./sandbox.js";
import { endTree, markerOf } from "./tree.js";

export interface Program extends Omit<PlainProgram, "onLine"> {
  readonly timeoutMs?: number;
  /** The words of a command that is to run it, from the setting of that name. */
  readonly sandbox?: readonly string[];
  /** True where it reads and writes this process's terminal, and no pipes. */
  readonly inTerminal?: boolean;
  readonly onLine?: PlainProgram["onLine"];
}

export interface Ending {
  /** Null where it was killed. */
  readonly status: number | null;
  readonly timedOut: boolean;
  /** The end of what it wrote, both streams together. */
  readonly output: string;
}

const KEPT_OUTPUT = 64_000;
/** How long to wait for output from a process that escaped the tree and still holds the pipes. */
const DRAIN_MS = 2000;

/**
 * Runs a program to its end. Nothing that it starts outlives it, or outlives this process.
 * Rejects where the program cannot start, or the signal is aborted.
 */
export async function supervise(wanted: Program): Promise<Ending> {
  const program = inSandbox(wanted);
  program.signal.throwIfAborted();
  const watchdog = startWatchdog();
  const marker = markerOf(randomUUID());
  // Said beforehand, as this process may die the moment that the child exists.
  watchdog.stdin?.write(`${marker} starts\n`);
  const child = spawn(program.command, program.args ?? [], {
    cwd: program.cwd,
    env: { ...program.env, [marker]: "1" },
    shell: program.args === undefined,
    stdio: program.inTerminal ? "inherit" : "pipe",
    // In a session of its own, a program would lose the terminal.
    detached: process.platform !== "win32" && !program.inTerminal,
    windowsHide: !program.inTerminal,
  });
  if (child.pid === undefined) throw (await once(child, "error"))[0];
  const tree = { pid: child.pid, marker };
  watchdog.stdin?.write(`${marker} ${tree.pid}\n`);

  let timedOut = false;
  const end = (): void => {
    endTree(tree);
    child.kill("SIGKILL");
  };
  const timer =
    program.timeoutMs === undefined
      ? undefined
      : setTimeout(
          () => {
            timedOut = true;
            end();
          },
          Math.min(program.timeoutMs, LONGEST_TIMER_MS),
        );
  program.signal.addEventListener("abort", end);
  const output = follow(child, program);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const status = await new Promise<number | null>((resolve) => child.once("exit", resolve));

  clearTimeout(timer);
  program.signal.removeEventListener("abort", end);
  // Windows may already have given the id of an ended process to another.
  if (process.platform !== "win32") end();
  watchdog.stdin?.write(`${marker} ended\n`);
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  program.signal.throwIfAborted();
  return { status, timedOut, output: output() };
}

function follow(child: ChildProcess, { input, onLine }: Program): () => string {
  let output = "";
  for (const name of ["stdout", "stderr"] as const) {
    const stream = child[name]?.setEncoding("utf8");
    if (!stream) continue;
    stream.on("data", (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
    if (onLine) createInterface({ input: stream }).on("line", (line) => onLine(line, name));
  }
  // A program is free to end without reading its input.
  child.stdin?.on("error", () => undefined).end(input);
  return () => output;
}

let watchdog: ChildProcess | undefined;

function startWatchdog(): ChildProcess {
  if (!watchdog) {
    watchdog = spawnNode(process.execPath, [shippedFile("dist/watchdog.js")], {
      cwd: tmpdir(),
      env: { ...process.env, ELECTRON_RUN_AS_NODE: "1", NODE_OPTIONS: undefined },
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
      windowsHide: true,
    });
    watchdog.stdin?.on("error", () => undefined);
    watchdog.unref();
  }
  return watchdog;
}
