#!/usr/bin/env node
import { loadCommands } from "./precompiled.js";

await loadCommands().runProgram();
