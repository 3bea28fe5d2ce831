// The programs that a project's own scripts would find: its packages' commands, and its Node.

import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import spawn from "cross-spawn";
import which from "which";
import { environmentForTests, pathVariableIn } from "../system/processes/environment.js";
import { foldersUpFrom } from "./toolchain.js";

/** Nothing where Node is too old for the loader. */
const ASK_FOR_PATH = "process.getBuiltinModule ? process.execPath : ''";
const ANSWER_MS = 30_000;
const nodes = new Map<string, string>();

/** With each node_modules/.bin from these folders up first on the PATH, as in a package's script. */
export function withPackageCommands(
  env: NodeJS.ProcessEnv,
  ...folders: string[]
): NodeJS.ProcessEnv {
  const name = pathVariableIn(env);
  const bins = folders
    .flatMap(foldersUpFrom)
    .map((folder) => join(folder, "node_modules", ".bin"))
    .filter((bin) => existsSync(bin));
  return { ...env, [name]: [...new Set(bins), env[name]].filter(Boolean).join(delimiter) };
}

/**
 * The `node` of a script in this project, for which its native addons were built. Mycelium itself
 * may run on another, such as an editor's, and that serves only where the project has none.
 */
export function nodeOf(root: string, env: NodeJS.ProcessEnv): string {
  const path = withPackageCommands(env, root)[pathVariableIn(env)];
  const found = which.sync("node", { path, nothrow: true });
  if (found === null || realpathSync(found) === process.execPath) return process.execPath;
  const key = `${found}\0${root}`;
  // A version manager's shim chooses by the folder, and may not work in a sandbox or another checkout.
  const node = nodes.get(key) ?? nodeBehind(found, root, env);
  nodes.set(key, node);
  return node;
}

function nodeBehind(command: string, cwd: string, env: NodeJS.ProcessEnv): string {
  const { status, stdout } = spawn.sync(command, ["--print", ASK_FOR_PATH], {
    cwd,
    env: environmentForTests(env, ["ASDF_*", "MISE_*", "NODENV_*", "XDG_*"]),
    encoding: "utf8",
    timeout: ANSWER_MS,
    windowsHide: true,
  });
  return (status === 0 && stdout.trimEnd().split("\n").at(-1)) || process.execPath;
}
