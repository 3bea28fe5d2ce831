import { filesOfProject } from "../../project/project-files.js";
import type { Project } from "../../project/project.js";

const NOT_WRITTEN = /^(\..*|node_modules|dist|build|out|coverage)$/;

/** The files in which a rename looks for the old name: all but what a tool has put there. */
export function writtenFilesOf({ root }: Project): string[] {
  return filesOfProject(root, (folder) => !NOT_WRITTEN.test(folder));
}
