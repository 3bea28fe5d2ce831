import { spawn as spawnNode, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import spawn from "cross-spawn";
import { LONGEST_TIMER_MS } from "../../runtime/local/timer.js";
import { shippedFile } from "../installation.js";
import { endTree, markerOf } from "./tree.js";

export interface Program {
  readonly command: string;
  /** Without these, `command` is a line for the shell. */
  readonly args?: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly input?: string;
  /** In place of `input`: takes its stdin and stdout, to hold a conversation. */
  readonly talk?: (stdin: Writable, stdout: Readable) => void;
  readonly signal: AbortSignal;
  readonly timeoutMs?: number;
  /** A command that is to run it: the words in the setting of that name, or one of our own. */
  readonly sandbox?: readonly string[] | Wrapper;
  /** True where it reads and writes this process's terminal, and no pipes. */
  readonly inTerminal?: boolean;
  readonly onLine?: (line: string, stream: "stdout" | "stderr") => void;
  /** By default, the watchdog. */
  readonly guard?: Guard;
}

/** A command whose words are taken as they are. */
export interface Wrapper {
  readonly words: readonly string[];
  /** True where the system ends all that runs in it along with its process group. */
  readonly endsAsOne?: boolean;
}

/** Ends the process tree that has this marker, should this process die before it. */
export type Guard = (marker: string) => { started(pid: number): void; ended(): void };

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
  const marker = markerOf(randomUUID());
  const guard = (program.guard ?? guardByWatchdog)(marker);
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
  // Before its input is written: an agent does nothing until it has its prompt.
  guard.started(tree.pid);
  const endsAsOne = wanted.sandbox && "words" in wanted.sandbox && wanted.sandbox.endsAsOne;

  let timedOut = false;
  const end = (): void => {
    endTree(endsAsOne ? { pid: tree.pid } : tree);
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
  guard.ended();
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  program.signal.throwIfAborted();
  return { status, timedOut, output: output() };
}

function follow(child: ChildProcess, { input, talk, onLine }: Program): () => string {
  let output = "";
  for (const name of ["stdout", "stderr"] as const) {
    const stream = child[name]?.setEncoding("utf8");
    if (!stream) continue;
    stream.on("data", (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
    if (onLine) createInterface({ input: stream }).on("line", (line) => onLine(line, name));
  }
  // A program is free to end without reading its input.
  const stdin = child.stdin?.on("error", () => undefined);
  if (talk && stdin && child.stdout) talk(stdin, child.stdout);
  else stdin?.end(input);
  return () => output;
}

/** Set inside the user's sandbox, so that an agent's `mycelium test` does not start it again. */
const INSIDE = "MYCELIUM_IN_SANDBOX";

function inSandbox(program: Program): Program {
  const { sandbox = [], cwd, env } = program;
  if ("words" in sandbox) return wrapped(program, sandbox);
  if (sandbox.length === 0 || env[INSIDE]) return program;
  const words = sandbox.map((word) =>
    word.replace(/\{(folder|temp)\}/g, (_, name) => (name === "folder" ? cwd : tmpdir())),
  );
  return wrapped({ ...program, env: { ...env, [INSIDE]: "1" } }, { words });
}

/** The program, as the last arguments of another. */
function wrapped(program: Program, { words: [command = "", ...words] }: Wrapper): Program {
  const shell = process.platform === "win32" ? ["cmd.exe", "/d", "/s", "/c"] : ["/bin/sh", "-c"];
  const inner = program.args ? [program.command, ...program.args] : [...shell, program.command];
  return { ...program, command, args: [...words, ...inner] };
}

function guardByWatchdog(marker: string): ReturnType<Guard> {
  const { stdin } = startWatchdog();
  const tell = (word: string | number): void => void stdin?.write(`${marker} ${word}\n`);
  // Said beforehand, as this process may die the moment that the child exists.
  tell("starts");
  return { started: tell, ended: () => tell("ended") };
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
