import { COMMANDS } from "../commands/all.js";
import { executeAsTask } from "../commands/shared/background.js";
import { MESSAGE_COMMANDS } from "../commands/worker-tools.js";
import { addOthers, isWorker } from "./other-commands.js";
import { runProgram } from "./program.js";

export { runTask } from "./task.js";

export function runCommandLine(): Promise<void> {
  return runProgram(isWorker ? [...COMMANDS, ...MESSAGE_COMMANDS] : COMMANDS, {
    addOthers,
    executeAsTask,
  });
}
