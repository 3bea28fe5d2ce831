import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve, sep } from "node:path";
import { digestOf } from "./digest.js";
import { slugOf } from "./slug.js";

/** Where Mycelium keeps what belongs to a folder but must lie outside it, and outlast a reboot. */
export function stateFolderOf(given: string): string {
  // A process that is started in a folder knows it by its real path, whichever link led there.
  // Only the system's own call also settles the case of its letters.
  const folder = withUpperCaseDrive(existsSync(given) ? realpathSync.native(given) : given);
  const name = slugOf(basename(folder).toLowerCase());
  return join(stateHome(), `${name}-${digestOf(folder).slice(0, 8)}`);
}

/** VS Code spells a drive `c:`, and a shell `C:`. */
function withUpperCaseDrive(path: string): string {
  return path.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** True within a worker's worktree, or another checkout of Mycelium's own. */
export function isInStateFolder(path: string): boolean {
  const home = stateHome();
  return existsSync(home) && realpathSync.native(path).startsWith(realpathSync.native(home) + sep);
}

export function stateHome(): string {
  const { MYCELIUM_HOME, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (MYCELIUM_HOME) return resolve(MYCELIUM_HOME);
  const platformHome = process.platform === "win32" ? LOCALAPPDATA : XDG_STATE_HOME;
  return join(platformHome || join(homedir(), ".local", "state"), "mycelium");
}
