// What dist/commands.cjs holds. main.ts and task-main.ts each load it, and call one of these.
export { runProgram } from "./program.js";
export { runTask } from "./task.js";
