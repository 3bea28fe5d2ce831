import { spawnSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import spawn from "cross-spawn";

export interface Program {
  readonly command: string;
  /** Without these, `command` is a line for the shell. */
  readonly args?: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly input?: string;
  readonly signal: AbortSignal;
  readonly onLine: (line: string, stream: "stdout" | "stderr") => void;
}

/** Rejects where the program cannot start, or the signal is aborted. */
export type RunProgram = (program: Program) => Promise<{ readonly status: number | null }>;

/** How long to wait for output from a process that left the group and still holds the pipes. */
const DRAIN_MS = 2000;

/** For an application, which ships no watchdog. The program's group ends with it, or with the signal. */
export async function runInGroup(program: Program): Promise<{ status: number | null }> {
  const { command, args, cwd, env, input, signal, onLine } = program;
  signal.throwIfAborted();
  const detached = process.platform !== "win32";
  const child = spawn(command, args ?? [], { cwd, env, shell: !args, detached, windowsHide: true });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  const end = (): void => endGroup(pid);
  // Before its input is written: an agent does nothing until it has its prompt.
  const lifeline = detached ? lifelineOf(pid) : undefined;
  signal.addEventListener("abort", end);
  process.on("exit", end);
  for (const name of ["stdout", "stderr"] as const) {
    const stream = child[name];
    if (stream) createInterface({ input: stream }).on("line", (line) => onLine(line, name));
  }
  // A program is free to end without reading its input.
  child.stdin?.on("error", () => undefined).end(input);

  const closed = new Promise((resolve) => child.once("close", resolve));
  const status = await new Promise<number | null>((resolve) => child.once("exit", resolve));
  signal.removeEventListener("abort", end);
  process.off("exit", end);
  // Windows may already have given the id of an ended process to another.
  if (detached) end();
  lifeline?.kill("SIGKILL");
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  signal.throwIfAborted();
  return { status };
}

/**
 * A shell that ends the group once its pipe from this process closes. Ctrl+C does not reach a group
 * of its own, and a process that a signal ends has no "exit" event.
 */
function lifelineOf(group: number): ChildProcess {
  return spawn("/bin/sh", ["-c", `read line; kill -s KILL -- -${group}`], {
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  }).on("error", () => undefined);
}

function endGroup(pid: number): void {
  if (process.platform === "win32") {
    spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing of it is left.
  }
}
