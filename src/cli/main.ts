#!/usr/bin/env node
import { hasCode } from "../project/text-file.js";
import { runProgram } from "./program.js";

// A reader that has seen enough, such as `head`, is no fault. Work under way goes on to its end.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (!hasCode(error, "EPIPE", "EIO")) throw error;
  });
}

await runProgram(process.argv.slice(2));
