// Whether the code has changed since a type was read from it. None of it is run.
import { dirname, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import type { TypeChange } from "../../analysis/rules/source-types.js";
import type { StoredType } from "../../manifest/source-types.js";
import { leavesRepository } from "../../system/boundary.js";
import { readSourceText, readText } from "../../system/text-file.js";
import type { Project } from "../project.js";
import { installedPackage } from "../toolchain.js";
import { Declarations } from "./declarations.js";

export function typeChangesIn({ root, catalog }: Project): TypeChange {
  return (reference) => {
    const type = catalog.sourceTypes().stored.get(reference);
    return type && changeOf(root, type);
  };
}

export function changeOf(root: string, type: StoredType): string | undefined {
  for (const [file, stored] of Object.entries(type.files)) {
    const [digest, ...names] = stored.split(" ");
    const declarations = declarationsIn(root, file);
    // A fresh clone has not built its packages yet.
    if (!declarations && !BUILT.test(file)) return `${file} is gone`;
    if (declarations && declarations.slice(names).digest !== digest) return `${file} has changed`;
  }
  for (const [name, version] of Object.entries(type.packages)) {
    const now = versionOf(dirname(resolve(root, type.file ?? "package.json")), name) ?? version;
    if (now !== version) return `${name} has gone from ${version} to ${now}`;
  }
  return undefined;
}

const BUILT = /(^|\/)(dist|build|lib|out|generated)\/.*(\.d\.[cm]?ts|\.[cm]?js)$/;

/** Every file that some `$from` rests on, from the project's root. */
export function filesBehindTypes({ catalog }: Project): string[] {
  const types = [...catalog.sourceTypes().stored.values()];
  return [...new Set(types.flatMap(({ files }) => Object.keys(files)))];
}

const parsed = new Map<string, { text: string; declarations: Declarations }>();

/** Undefined where the file is missing, or lies outside the repository. */
export function declarationsIn(root: string, file: string): Declarations | undefined {
  const path = resolve(root, file);
  const text = leavesRepository(root)(file) ? undefined : readSourceText(path);
  if (text === undefined) return undefined;
  if (parsed.get(path)?.text !== text) {
    parsed.set(path, { text, declarations: new Declarations(file, text) });
  }
  return parsed.get(path)?.declarations;
}

export function versionOf(folder: string, name: string): string | undefined {
  const installed = installedPackage(folder, name);
  const text = installed && readText(join(installed, "package.json"));
  return z.object({ version: z.string() }).safeParse(parse(text ?? "")).data?.version;
}
