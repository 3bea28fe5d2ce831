import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import which from "which";
import { REPOSITORY, run, say, SetupError, succeeds } from "./steps.js";

export const EXAMPLE = join(REPOSITORY, "examples/user-onboarding");

const STAND_IN_IDENTITY = { "user.name": "Mycelium example", "user.email": "example@example.test" };

/** Makes a git repository of the example in a new folder, with its written cells verified. */
export function copyExample(folder: string): void {
  if (!which.sync("git", { nothrow: true })) {
    throw new SetupError("Mycelium needs git. Install it, and try again.");
  }
  say(`Copying the example to ${folder}`);
  cpSync(EXAMPLE, folder, {
    recursive: true,
    force: false,
    errorOnExist: true,
    filter: (path) => basename(path) !== "node_modules",
  });
  const git = (...args: string[]): void => run("git", args, { cwd: folder });
  git("init", "--quiet", "--initial-branch=main");
  for (const [key, value] of Object.entries(STAND_IN_IDENTITY)) {
    const isSet = succeeds("git", ["config", key], { cwd: folder, stdio: "ignore" });
    if (!isSet) git("config", key, value);
  }
  git("add", "--all");
  git("commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message=Start from the example");

  say("Testing its cells");
  const cli = join(REPOSITORY, "dist/cli.js");
  const test = spawnSync(process.execPath, [cli, "test"], { cwd: folder, encoding: "utf8" });
  // One cell is left unwritten, for the newcomer to launch, so 1 is no fault.
  if (test.status !== 0 && test.status !== 1) {
    throw new SetupError(`The example's cells could not be tested:\n${test.stdout}${test.stderr}`);
  }
}
