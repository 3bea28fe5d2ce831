/** The program in a worker's terminal. It runs its order, then keeps the output on the screen. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { type Order, orderSchema } from "./order.js";

const RESTORED =
  "This worker has ended. If its cell does not pass yet, launch it again to carry on.";

// The socket breaks when the window reloads. The work goes on.
const editor = connect(process.argv[2] ?? "");
const order = await orderFrom(editor);
if (order) await carryOut(order);
else console.log(RESTORED);
editor.destroy();

console.log("\nPress Enter to close this terminal.");
process.stdin.once("data", () => process.exit());

function orderFrom(socket: Socket): Promise<Order | undefined> {
  return new Promise((resolve) => {
    createInterface(socket)
      .once("line", (line) => resolve(orderSchema.parse(JSON.parse(line))))
      .on("error", () => resolve(undefined))
      .on("close", () => resolve(undefined));
  });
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
