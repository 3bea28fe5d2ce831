#!/usr/bin/env node
import type * as EveryCommand from "./every-command.js";
import { requirePrecompiled } from "./precompiled.js";

/** These are run most, so the code that is kept for each is just what it uses. */
const FREQUENT = ["status", "test", "work", "lsp", "mcp"];

const command = process.argv.slice(2).find((argument) => argument !== "--json") ?? "status";
if (command === "check") {
  // It runs on every save and in every hook, so it has a bundle with no other command in it.
  requirePrecompiled("check.cjs");
} else {
  const use = FREQUENT.find((name) => name === command);
  await (requirePrecompiled("every-command.cjs", use) as typeof EveryCommand).runCommandLine();
}
