import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import which from "which";
import { shippedFile } from "./installation.js";
import { shellWord } from "./shell-word.js";
import { readText, replaceText } from "./text-file.js";

const SHIM_NOTE = "Starts the Mycelium that wrote this file.";

/** Puts a `mycelium` command in a folder. It needs no Node but the one that runs this code. */
export function writeShim(folder: string): void {
  const [node, cli] = [process.execPath, shippedFile("dist/cli.js")];
  const electron = process.versions.electron ? "ELECTRON_RUN_AS_NODE=1 " : "";
  writeProgram(
    join(folder, "mycelium"),
    `#!/bin/sh\n# ${SHIM_NOTE}\n${electron}exec ${shellWord(node)} ${shellWord(cli)} "$@"\n`,
  );
  if (process.platform !== "win32") return;
  const start = [node, cli].map((path) => `"${path.replaceAll("%", "%%")}"`).join(" ");
  writeProgram(
    join(folder, "mycelium.cmd"),
    `@rem ${SHIM_NOTE}\r\n@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@${start} %*\r\n`,
  );
}

/** What starts this program from a shell with this PATH: `mycelium`, or else its full path. */
export function ownCommand(path: string | undefined): string {
  const cli = shippedFile("dist/cli.js");
  const found = which.sync("mycelium", { path, nothrow: true });
  const isOurs =
    found !== null &&
    (realpathSync(found) === realpathSync(cli) ||
      readText(join(dirname(found), "mycelium"))?.includes(SHIM_NOTE));
  return isOurs ? "mycelium" : `node ${shellWord(cli)}`;
}

function writeProgram(path: string, text: string): void {
  if (readText(path) !== text) replaceText(path, text, 0o755);
}
