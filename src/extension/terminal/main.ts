/**
 * The program in a worker's terminal. It runs each order that the editor sends, and keeps the output
 * on the screen. The line that it sends back says that it is free for the next.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { type Order, orderSchema } from "./order.js";

const RESTORED =
  "This worker has ended. If its cell does not pass yet, launch it again to carry on.";

const editor = connect(process.argv[2] ?? "");
let hasWorked = false;

// The socket breaks when the window reloads. The work goes on.
createInterface(editor)
  .on("error", () => editor.destroy())
  .on("line", (line) => void take(orderSchema.parse(JSON.parse(line))));
editor.on("close", () => {
  if (hasWorked) return;
  console.log(RESTORED);
  offerToClose();
});

async function take(order: Order): Promise<void> {
  if (hasWorked) {
    // From here on, what is typed is the worker's.
    process.stdin.off("data", exit).pause();
    console.log(`\n${"─".repeat(process.stdout.columns)}\n`);
  }
  hasWorked = true;
  await carryOut(order);
  if (editor.writable) editor.write("ended\n");
  offerToClose();
}

function offerToClose(): void {
  console.log("\nPress Enter to close this terminal.");
  process.stdin.once("data", exit).resume();
}

function exit(): void {
  process.exit();
}

async function carryOut({ argv, cwd, env }: Order): Promise<void> {
  const child = spawn(process.execPath, argv, {
    cwd,
    env: { ...process.env, ...env },
    stdio: "inherit",
  });
  // A second signal would cut the worker's tidying short, so it gets one and is waited for.
  const close = (): void => {
    if (!child.killed) child.kill();
  };
  // Ctrl+C reaches the worker straight from the terminal.
  const ignore = (): void => undefined;
  process.on("SIGHUP", close).on("SIGTERM", close).on("SIGINT", ignore);
  await once(child, "exit").catch((error: unknown) => console.error(String(error)));
  if (child.killed) process.exit();
  process.off("SIGHUP", close).off("SIGTERM", close).off("SIGINT", ignore);
}
