import type * as EveryCommand from "./every-command.js";
import { requirePrecompiled } from "./precompiled.js";

await (requirePrecompiled("every-command.cjs", "task") as typeof EveryCommand).runTask();
