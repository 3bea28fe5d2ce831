// Which files an agent may read and write, where it asks us first.
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { leavesFolder, realPathOf } from "../system/boundary.js";
import { fileIn } from "../system/file-names.js";
import type { Assignment } from "./agent.js";

/** Each takes a path that is absolute, or from the agent's folder, and gives why not, if not. */
export interface Rights {
  readonly whyNotRead: (path: string) => string | undefined;
  readonly whyNotWrite: (path: string) => string | undefined;
}

export function rightsInFolder(folder: string): Rights {
  const whyNot = (path: string): string | undefined =>
    endsOf(folder, path).some((end) => leavesFolder(realPathOf(folder), end))
      ? "That file lies outside the project."
      : undefined;
  return { whyNotRead: whyNot, whyNotWrite: whyNot };
}

export function rightsOfWorker({
  folder,
  files,
  whyHidden,
}: Pick<Assignment, "folder" | "files" | "whyHidden">): Rights {
  const top = realPathOf(folder);
  const inFolder = rightsInFolder(folder);
  const isOwn = (end: string): boolean => files.some((file) => !relative(join(top, file), end));
  return {
    whyNotRead: (path) =>
      inFolder.whyNotRead(path) ??
      endsOf(folder, path)
        .map((end) => whyHidden(fileIn(top, end)))
        .find((why) => why !== undefined),
    whyNotWrite: (path) =>
      endsOf(folder, path).every(isOwn) ? undefined : `You may write only ${files.join(" and ")}.`,
  };
}

/** Where a path leads. After a link, `..` means one thing to the system and another to Node. */
function endsOf(folder: string, path: string): string[] {
  const asSpelt = isAbsolute(path) ? path : folder + sep + path;
  return [realPathOf(resolve(asSpelt)), realPathOf(asSpelt)];
}
