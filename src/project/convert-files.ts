import { existsSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { checkFile } from "../analysis/check.js";
import { convertAndCompare } from "../analysis/conversion.js";
import type { Finding } from "../analysis/finding.js";
import type { Conversion, Rewrite } from "../manifest/convert/convert.js";
import type { Spelling } from "../syntax/spelling.js";
import { Refusal } from "../system/refusal.js";
import { rewriteText, writeTextLike } from "../system/rewrite-text.js";
import { manifestsOnDisk } from "./manifest-files.js";
import { fileIn, findWorkflow, projectAt, type Project } from "./project.js";

export interface Plan extends Conversion {
  readonly root: string;
  /** Why some of the files cannot be read. With any, nothing is converted. */
  readonly faults: readonly Finding[];
}

/** What converting the manifests at these paths would do; with none, the whole project's. */
export function planConversion(paths: readonly string[], to: Spelling, cwd: string): Plan {
  const first = paths.find((path) => existsSync(resolve(cwd, path)));
  const project = projectAt(resolve(cwd, first ?? "."));
  const { root, folders, catalog } = project;
  const files =
    paths.length > 0
      ? paths.flatMap((path) => manifestsAt(project, path, cwd))
      : catalog.manifests();
  const unreadable = files.filter((file) => catalog.documentIn(file)?.complete === false);
  const faults = unreadable.flatMap((file) => checkFile(catalog, file));
  if (faults.length > 0) return { root, faults, rewrites: [], losses: [] };
  return { root, faults, ...convertAndCompare(manifestsOnDisk(root, folders), files, to) };
}

function manifestsAt(project: Project, path: string, cwd: string): string[] {
  const { root, catalog } = project;
  if (!existsSync(resolve(cwd, path))) {
    const workflow = findWorkflow(project, path, cwd);
    if (workflow) return [workflow.span.source.file];
    throw new Refusal("missing-file", `There is no workflow, file or folder ${path}.`);
  }
  const file = fileIn(root, resolve(cwd, path));
  const candidates = statSync(join(root, file)).isDirectory()
    ? catalog.manifests().filter((it) => file === "" || it.startsWith(`${file}/`))
    : [file];
  const found = candidates.filter((it) => !it.startsWith("../") && catalog.documentIn(it)?.kind);
  if (found.length > 0) return found;
  throw new Refusal("usage", `${path} is no manifest of the project in ${root}, and holds none.`);
}

export function refuseClashes({ root, rewrites }: Plan, mayOverwrite: boolean): void {
  const sources = new Map<string, string>();
  for (const { from, to } of rewrites) {
    const other = sources.get(to);
    if (other !== undefined) {
      throw new Refusal(
        "file-in-the-way",
        `${other} and ${from} would both become ${to}. Rename one.`,
      );
    }
    sources.set(to, from);
    if (from === to || mayOverwrite || !existsSync(join(root, to))) continue;
    throw new Refusal("file-in-the-way", `${to} is there already. Move it, or add --overwrite.`);
  }
}

/** An old file goes only once every new one is there. */
export function applyConversion({ root, rewrites }: Plan): void {
  const isRenamed = ({ from, to }: Rewrite): boolean => from !== to;
  for (const { from, to, text } of rewrites.filter(isRenamed)) {
    writeTextLike(join(root, from), join(root, to), text);
  }
  for (const { to, text } of rewrites.filter((it) => !isRenamed(it))) {
    rewriteText(join(root, to), () => text);
  }
  for (const { from } of rewrites.filter(isRenamed)) rmSync(join(root, from));
}
