// A program of its own. Its parent writes a line to it as each process tree starts and ends.
// However the parent dies, the pipe closes, and the trees that are left are ended here.
import { createInterface } from "node:readline";
import { endTree } from "./tree.js";

const running = new Map<string, number | undefined>();
for await (const line of createInterface({ input: process.stdin })) {
  const [marker = "", word] = line.split(" ");
  if (word === "ended") running.delete(marker);
  else running.set(marker, word === "starts" ? undefined : Number(word));
}
for (const [marker, pid] of running) endTree({ pid, marker });
