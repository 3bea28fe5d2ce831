#!/usr/bin/env node
import { optimizeLightly } from "../system/brief-work.js";
import { loadCommands } from "./precompiled.js";

/** Those that mostly run the gate. Under other flags, they also get compiled code of their own. */
const OF_GATE = ["test", "verify", "land", "work"];

if (OF_GATE.includes(process.argv[2] ?? "")) optimizeLightly();
await loadCommands().runProgram();
