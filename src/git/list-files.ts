import { spawnSync } from "node:child_process";
import { environmentForAgent } from "../system/processes/environment.js";

/** `git ls-files`, for a caller that cannot wait. Outside a repository it lists nothing. */
export function listFilesNow(top: string, args: readonly string[]): string[] {
  const { status, stdout } = spawnSync("git", ["ls-files", "-z", ...args], {
    cwd: top,
    env: environmentForAgent(process.env),
    encoding: "utf8",
    maxBuffer: Infinity,
    windowsHide: true,
  });
  return status === 0 ? stdout.split("\0").filter(Boolean) : [];
}
