import type { Command } from "./command.js";
import { graph } from "./graph.js";

/** Every command, in the order in which a user meets them. */
export const COMMANDS: readonly Command[] = [graph];
