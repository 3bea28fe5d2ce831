import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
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

/** Opens a terminal, named by a cell's label, that carries out the order. `ended` says when it has. */
export async function openTerminal(
  label: string,
  order: Order,
): Promise<{ terminal: vscode.Terminal; ended: Promise<void> }> {
  // Only this user can enter the folder, and so read the order.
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
  const stopListening = (): void => {
    server.close();
    closing.dispose();
    rmSync(folder, { recursive: true, force: true });
  };
  server.once("connection", (socket) => {
    stopListening();
    socket.on("error", () => socket.destroy()).resume();
    socket.write(`${JSON.stringify(order)}\n`);
  });
  const closing = vscode.window.onDidCloseTerminal((closed) => {
    if (closed === terminal) stopListening();
  });
  // A server closes when its last connection has, and the terminal keeps its own until the end.
  const ended = once(server, "close").then(() => undefined);
  return { terminal, ended };
}

function programFor(address: string): Pick<vscode.TerminalOptions, "shellPath" | "shellArgs"> {
  const args = [shippedFile("dist/terminal.js"), address];
  if (!IS_WINDOWS) return { shellPath: process.execPath, shellArgs: args };
  // On Windows, Electron has no console of its own and borrows its parent's. No user's text is here.
  const line = [process.execPath, ...args].map((word) => `"${word}"`).join(" ");
  return { shellPath: process.env.ComSpec ?? "cmd.exe", shellArgs: `/d /s /c "${line}"` };
}
