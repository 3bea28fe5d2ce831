// A program of its own. Its parent writes a line to it as each process tree starts and ends.
// However the parent dies, the pipe closes, and the trees that are left are ended here.
import { createInterface } from "node:readline";
import { endTree } from "./tree.js";

const running = new Map<string, number>();
for await (const line of createInterface({ input: process.stdin })) {
  const [marker = "", pid] = line.split(" ");
  if (pid === undefined) running.delete(marker);
  else running.set(marker, Number(pid));
}
for (const [marker, pid] of running) endTree({ pid, marker });
