// A program of its own: Claude Code's hook before each write. Its arguments are the cell's files.
import { relative, resolve } from "node:path";
import { json } from "node:stream/consumers";

/** It starts before every write, so it loads no library to read these three fields. */
interface ToolCall {
  cwd?: string;
  tool_input?: { file_path?: string; notebook_path?: string };
}

/** The one exit status that denies the call. What is on stderr then goes to the model. */
const DENY = 2;

const own = process.argv.slice(2);
const { cwd = "", tool_input: input } = (await json(process.stdin)) as ToolCall;
const target = resolve(cwd, input?.file_path ?? input?.notebook_path ?? "");
if (!own.some((file) => relative(file, target) === "")) {
  console.error(`${target} is not this cell's. You may change only ${own.join(" and ")}.`);
  process.exitCode = DENY;
}
