// The code into which no type leads a rename. There the old name is only looked for, and listed.
import { existsSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import * as z from "zod";
import { isCode } from "../../project/project-files.js";
import { fileIn } from "../../project/project.js";
import { pascalCase } from "../../schema/typescript.js";
import { readRecord } from "../../system/text-file.js";
import type { OpenFile } from "../cursor.js";
import type { GeneratedFile } from "./generated.js";
import { mentionsIn, type Leftover } from "./leftovers.js";
import type { Renaming } from "./plan.js";
import { writtenFilesOf, writtenFilesUnder } from "./written-files.js";

export const USES_LIBRARY = /["']mycelium["']/;
const IMPORTED = /(?<=\b(?:from|import|require)\s*\(?\s*["'])[^"']+/g;
const packageFile = z.object({ name: z.string().optional(), workspaces: z.unknown().optional() });

export function leftInUnfollowedCode(
  file: OpenFile,
  generated: readonly GeneratedFile[],
  { kind, old }: Renaming,
): Leftover[] {
  const { open } = file;
  if (kind === "step") {
    const isGenerated = (it: string): boolean => generated.some((one) => one.file === it);
    return [...runnersIn(file).filter((it) => !isGenerated(it)), ...importersOf(file)]
      .flatMap((it) => mentionsIn(open, it, old))
      .filter(({ source: { text }, start, end }) => {
        return /["'`/]/.test(text.charAt(start - 1)) && /["'`/]/.test(text.charAt(end));
      })
      .map((span) => ({ span, why: "This text may stand for the step." }));
  }
  const changed = generated.filter(({ before, after }) => before !== after);
  if (changed.length === 0) return [];
  const inLanguages = changed.flatMap(({ cell, renamed }) => {
    if (!cell?.language || cell.digest === renamed?.digest) return [];
    return [cell.files.source, cell.files.test].flatMap((it) => mentionsIn(open, it, old));
  });
  const word = kind === "schema" ? pascalCase(old) : old;
  return [
    ...inLanguages.map((span) => ({
      span,
      why: "Only TypeScript and JavaScript follow a rename.",
    })),
    ...importersOf(file)
      .flatMap((it) => mentionsIn(open, it, word))
      .map((span) => ({ span, why: "This file imports the project from another package." })),
  ];
}

/** The project's own files that may look at a run's steps. */
function runnersIn({ open, project }: OpenFile): string[] {
  const { workflowTests } = project.settings.paths;
  return writtenFilesOf(project).filter((file) => {
    if (!isCode(file)) return false;
    const text = open.textOf(join(project.root, file)) ?? "";
    return file.startsWith(`${workflowTests}/`) || USES_LIBRARY.test(text);
  });
}

/** The files of other packages, below the project or in its workspace, that import from it. */
function importersOf({ open, project }: OpenFile): string[] {
  const { root } = project;
  const name = readRecord(join(root, "package.json"), packageFile)?.name;
  const stemOf = (file: string): string =>
    fileIn(root, join(root, file)).replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, "");
  const own = new Set(writtenFilesOf(project).map(stemOf));
  const isOurs = (file: string, imported: string): boolean =>
    imported.startsWith(".")
      ? own.has(stemOf(posix.join(posix.dirname(file), imported)))
      : name !== undefined && `${imported}/`.startsWith(`${name}/`);
  return writtenFilesUnder(workspaceAround(root) ?? root)
    .map((path) => fileIn(root, path))
    .filter((file) => !own.has(stemOf(file)))
    .filter((file) => {
      const text = isCode(file) ? open.textOf(join(root, file)) : undefined;
      return text?.match(IMPORTED)?.some((imported) => isOurs(file, imported));
    });
}

function workspaceAround(folder: string): string | undefined {
  const isTop =
    existsSync(join(folder, "pnpm-workspace.yaml")) ||
    readRecord(join(folder, "package.json"), packageFile)?.workspaces !== undefined;
  if (isTop) return folder;
  const isLast = dirname(folder) === folder || existsSync(join(folder, ".git"));
  return isLast ? undefined : workspaceAround(dirname(folder));
}
