import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { shippedFile } from "../../system/installation.js";
import { AS_NODE } from "../cli.js";
import { asLabel } from "../text.js";
import type { Order } from "./order.js";

const IS_WINDOWS = process.platform === "win32";
const YOUNG_WINDOW_S = 30;
const RECONNECT_MS = 5000;
const POLL_MS = 100;

interface WorkerTerminal {
  readonly terminal: vscode.Terminal;
  /** Gives nothing where the terminal was closed before its program called. */
  readonly connected: Promise<Socket | undefined>;
}

/** By their labels: the terminals whose work has ended, and that can take the next order. */
const idle = new Map<string, WorkerTerminal>();

/** The newest terminal with this label. Terminals outlive a window's reload, and are known by name. */
export async function terminalOf(label: string): Promise<vscode.Terminal | undefined> {
  // Just after a reload they have no names yet, and no event tells when they do.
  const deadline = Date.now() + (process.uptime() < YOUNG_WINDOW_S ? RECONNECT_MS : 0);
  for (;;) {
    const found = vscode.window.terminals.findLast(({ name }) => name === asLabel(label));
    if (found || Date.now() >= deadline) return found;
    await setTimeout(POLL_MS);
  }
}

/** Carries out the order in the terminal of a cell's label. `ended` says when it has. */
export async function runInTerminal(
  label: string,
  order: Order,
): Promise<{ terminal: vscode.Terminal; ended: Promise<void> }> {
  const known = idle.get(label);
  idle.delete(label);
  const worker = known ?? (await openTerminal(label));
  return { terminal: worker.terminal, ended: carryOut(label, worker, order) };
}

async function carryOut(label: string, worker: WorkerTerminal, order: Order): Promise<void> {
  const socket = await worker.connected;
  if (!socket) return;
  socket.write(`${JSON.stringify(order)}\n`);
  await new Promise<void>((resolve) => {
    socket.once("close", resolve).once("data", () => {
      socket.off("close", resolve);
      idle.set(label, worker);
      resolve();
    });
  });
}

async function openTerminal(label: string): Promise<WorkerTerminal> {
  // Only this user can enter the folder, and so read the orders.
  const folder = mkdtempSync(join(tmpdir(), "mycelium-"));
  const address = IS_WINDOWS ? `\\\\.\\pipe\\mycelium-${randomUUID()}` : join(folder, "order");
  const server = createServer().listen(address);
  await once(server, "listening");
  const terminal = vscode.window.createTerminal({
    name: asLabel(label),
    iconPath: new vscode.ThemeIcon("type-hierarchy-sub"),
    env: AS_NODE,
    ...programFor(address),
  });
  const forget = (): void => {
    if (idle.get(label)?.terminal === terminal) idle.delete(label);
  };
  const connected = new Promise<Socket | undefined>((resolve) => {
    const settle = (socket?: Socket): void => {
      server.close();
      closing.dispose();
      rmSync(folder, { recursive: true, force: true });
      resolve(socket?.on("error", () => socket.destroy()).on("close", forget));
    };
    server.once("connection", settle);
    const closing = vscode.window.onDidCloseTerminal((closed) => {
      if (closed === terminal) settle();
    });
  });
  return { terminal, connected };
}

function programFor(address: string): Pick<vscode.TerminalOptions, "shellPath" | "shellArgs"> {
  const args = [shippedFile("dist/terminal.js"), address];
  if (!IS_WINDOWS) return { shellPath: process.execPath, shellArgs: args };
  // On Windows, Electron has no console of its own and borrows its parent's. No user's text is here.
  const line = [process.execPath, ...args].map((word) => `"${word}"`).join(" ");
  return { shellPath: process.env.ComSpec ?? "cmd.exe", shellArgs: `/d /s /c "${line}"` };
}
