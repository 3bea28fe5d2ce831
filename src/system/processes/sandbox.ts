import { tmpdir } from "node:os";
import type { Program } from "./supervise.js";

/** Set inside a sandbox, so that an agent's `mycelium test` does not start another within it. */
const INSIDE = "MYCELIUM_IN_SANDBOX";

/** The program, as the last arguments of its sandbox command, if it has one. */
export function inSandbox(program: Program): Program {
  const { sandbox = [], cwd, env } = program;
  const [command, ...words] = sandbox.map((word) =>
    word.replace(/\{(folder|temp)\}/g, (_, name) => (name === "folder" ? cwd : tmpdir())),
  );
  if (command === undefined || env[INSIDE]) return program;
  const shell = process.platform === "win32" ? ["cmd.exe", "/d", "/s", "/c"] : ["/bin/sh", "-c"];
  const inner = program.args ? [program.command, ...program.args] : [...shell, program.command];
  return { ...program, command, args: [...words, ...inner], env: { ...env, [INSIDE]: "1" } };
}
