import { readdirSync, type Dirent } from "node:fs";
import { join } from "node:path";
import { filesOfProject } from "../../project/project-files.js";
import type { Project } from "../../project/project.js";

function isWrittenFolder(name: string): boolean {
  return !/^(\..*|node_modules|dist|build|out|coverage)$/.test(name);
}

/** The files in which a rename looks for the old name: all but what a tool has put there. */
export function writtenFilesOf({ root }: Project): string[] {
  return filesOfProject(root, isWrittenFolder);
}

/** The same as paths, through all packages. A folder that is closed to the user holds none of their code. */
export function writtenFilesUnder(folder: string): string[] {
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isFile()) return path;
    return entry.isDirectory() && isWrittenFolder(entry.name) ? writtenFilesUnder(path) : [];
  });
}
