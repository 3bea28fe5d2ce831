import { join } from "node:path";
import { fileIn, projectAt } from "../../project/project.js";
import { LIBRARY_FILE, writeLibrary } from "../../scaffold/library-tarball.js";
import { shellWord } from "../../system/shell-word.js";
import type { Outcome } from "../command.js";

export function library(cwd: string): Outcome<{ file: string }> {
  const { root } = projectAt(cwd);
  writeLibrary(root);
  const file = fileIn(cwd, join(root, LIBRARY_FILE));
  const command = `npm install ${shellWord(file.startsWith("../") ? file : `./${file}`)}`;
  return { data: { file }, next: [{ command, why: 'lets your code import "mycelium"' }] };
}
