import { lstatSync, readlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { MOST_LINKS } from "../system/boundary.js";
import { fileIn, type Project } from "./project.js";

/**
 * The paths by which git knows all that is needed to read this file: each link on the way to it,
 * and where the last one leads. With no link, that is the file alone.
 */
export function pathsBehind(root: string, file: string, links = MOST_LINKS): string[] {
  const parts = file.split("/");
  for (let count = 1; count <= parts.length && links > 0; count++) {
    const path = join(root, ...parts.slice(0, count));
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) continue;
    if (!stats?.isSymbolicLink()) break;
    const target = resolve(dirname(path), readlinkSync(path), ...parts.slice(count));
    return [fileIn(root, path), ...pathsBehind(root, fileIn(root, target), links - 1)];
  }
  return [file];
}

/** The paths behind those manifests that are reached through a link. */
export function linkedManifestsOf({ root, catalog }: Project): string[] {
  return catalog
    .manifests()
    .map((file) => pathsBehind(root, file))
    .filter((paths) => paths.length > 1)
    .flat();
}
