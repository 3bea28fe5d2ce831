import type { Command } from "./command.js";
import { graph } from "./graph.js";
import { resume } from "./resume.js";
import { run } from "./run.js";

/** Every command, in the order in which a user meets them. */
export const COMMANDS: readonly Command[] = [graph, run, resume];
