// Apart from the registry, so that `mycelium/models` is bundled without the other agents.
import type { AgentProgram } from "./agent.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { gemini } from "./gemini.js";

export const PROGRAMS: readonly AgentProgram[] = [claude, codex, gemini].flatMap(
  ({ program }) => program ?? [],
);
