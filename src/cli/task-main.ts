import type * as EveryCommand from "./every-command.js";
import { requirePrecompiled } from "./precompiled.js";

await (requirePrecompiled("every-command.cjs", "work") as typeof EveryCommand).runTask();
