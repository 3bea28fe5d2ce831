import { dirname, join, sep } from "node:path";
import { shippedFile } from "../system/installation.js";
import { shellWord } from "../system/shell-word.js";
import { replaceText } from "../system/text-file.js";
import type { Assignment } from "./agent.js";
import { CALL_LIMIT_MS, SERVER_NAME, toolServerOf } from "./tool-server.js";

/**
 * The arguments that keep Claude Code to its cell. They only steer it early: hooks fail open, and
 * see no write from a shell. The gate's diff is what proves which files it changed.
 */
export function settingsArguments(assignment: Assignment, model: string | undefined): string[] {
  const { folder, files, briefFile } = assignment;
  const own = files.map((file) => join(folder, file));
  // Claude Code runs a hook in a POSIX shell, on Windows too.
  const guard = [process.execPath, shippedFile("dist/write-guard.js"), ...own].map(shellWord);
  const hook = { type: "command", command: `ELECTRON_RUN_AS_NODE=1 ${guard.join(" ")}` };
  const settings = {
    permissions: {
      allow: [
        ...own.map((path) => `Edit(${ruleFor(path)})`),
        "Bash(mycelium test:*)",
        `mcp__${SERVER_NAME}`,
      ],
    },
    hooks: { PreToolUse: [{ matcher: "Write|Edit|MultiEdit|NotebookEdit", hooks: [hook] }] },
    disableAllHooks: false,
  };
  const file = join(dirname(briefFile), "claude-settings.json");
  replaceText(file, JSON.stringify(settings));
  const servers = join(dirname(briefFile), "claude-servers.json");
  const server = { ...toolServerOf(assignment), timeout: CALL_LIMIT_MS, alwaysLoad: true };
  replaceText(servers, JSON.stringify({ mcpServers: { [SERVER_NAME]: server } }));
  return [
    `--mcp-config=${servers}`,
    "--settings",
    file,
    ...(model === undefined ? [] : [`--model=${model}`]),
  ];
}

/**
 * With CLAUDECODE set, it would take itself to be inside the session that started us. And it would
 * put a long call, such as `ask`, in the background and go on without the answer.
 */
export function environmentForClaude({ env }: Pick<Assignment, "env">): NodeJS.ProcessEnv {
  return { ...env, CLAUDECODE: undefined, CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: "0" };
}

/** A rule's path is a gitignore pattern. It starts with two slashes, and a drive is `/c`. */
function ruleFor(path: string): string {
  const posixPath = path
    .replaceAll(sep, "/")
    .replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
  return `/${posixPath.replace(/[[\]()\\]/g, "?")}`;
}
