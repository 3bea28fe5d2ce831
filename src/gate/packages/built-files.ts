// A package of the repository is often imported through files that a build wrote, and git ignores.
import { existsSync, realpathSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { literally } from "../../git/git.js";
import { listFilesNow } from "../../git/list-files.js";
import { installedPackage, readPackage } from "../../project/toolchain.js";
import { fileIn } from "../../system/file-names.js";
import { namesIn, ownPackagesOf, type Installation } from "./installed.js";

const SCRIPT = /\.[cm]?[jt]s$/;

/** As paths from the top: the ignored files in those folders that a package.json leads into. */
export function builtFilesOf(installation: Installation): string[] {
  const { root, top } = installation;
  const folders = [
    ...ownPackagesOf(installation).flatMap((folder) => [
      join(folder, "package.json"),
      ...entryFolders(folder, [
        entriesOf(folder),
        readPackage(folder)?.imports,
        readPackage(folder)?.bin,
      ]),
    ]),
    ...entryFolders(root, readPackage(root)?.imports),
    // Frameworks write their global types there.
    ...namesIn(root)
      .filter((name) => name.endsWith(".d.ts"))
      .map((name) => join(root, name)),
  ];
  if (folders.length === 0) return [];
  const paths = folders.map((folder) => literally(fileIn(top, folder)));
  const hidden = [":(exclude,glob)**/node_modules/**", ":(exclude,glob)**/.env*"];
  return listFilesNow(top, [
    "--others",
    "--ignored",
    "--exclude-standard",
    "--",
    ...paths,
    ...hidden,
  ]);
}

/** Of these packages, those that are the repository's own, and have none of the code that they offer. */
export function unbuiltAmong(root: string, names: readonly string[]): string[] {
  return names.filter((name) => {
    const folder = installedPackage(root, name);
    if (folder === undefined || realpathSync(folder).split(sep).includes("node_modules"))
      return false;
    const entries = textsIn(entriesOf(folder)).filter((path) => !path.endsWith(".json"));
    const isThere = (path: string): boolean =>
      existsSync(path) || existsSync(`${path}.js`) || path.includes("*");
    return entries.length > 0 && !entryFolders(folder, entries).some(isThere);
  });
}

function entriesOf(folder: string): unknown[] {
  const { main, module, types, typings, exports } = readPackage(folder) ?? {};
  return [
    main ?? (exports === undefined ? "index.js" : undefined),
    module,
    types,
    typings,
    exports,
  ];
}

/** For `./dist/esm/index.js` that is dist. For `./index.js` it is the scripts beside it. */
function entryFolders(folder: string, entries: unknown): string[] {
  const firsts = textsIn(entries).map((path) => posix.normalize(path).split("/")[0] ?? "");
  const isLoose = firsts.some((first) => SCRIPT.test(first));
  const beside = isLoose ? namesIn(folder).filter((name) => SCRIPT.test(name)) : [];
  return [...new Set([...firsts, ...beside])]
    .filter((first) => !["", ".", ".."].includes(first))
    .map((first) => join(folder, first));
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
