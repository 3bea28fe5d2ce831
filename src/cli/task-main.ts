import { loadCommands } from "./precompiled.js";

await loadCommands().runTask();
