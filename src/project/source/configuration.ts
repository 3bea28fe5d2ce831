import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { readText } from "../../system/text-file.js";

const CONFIGURATION = /(\.config\.\w+|^tsconfig.*\.json|^\.mocharc.*|^package\.json)$/;
const extending = z.object({ extends: z.union([z.string(), z.array(z.string())]) });

/** The files in this folder that hold a tool's settings. */
export function configurationIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && CONFIGURATION.test(entry.name))
    .map(({ name }) => join(folder, name));
}

/** The files that these settings name, such as a test runner's set-up. */
export function filesNamedIn(settings: readonly string[]): string[] {
  return settings.flatMap((path) =>
    [...(readText(path) ?? "").matchAll(/[\w@./-]+\.(?:[cm]?[jt]s|json)\b/g)]
      .map(([name]) => resolve(dirname(path), name.replace(/^\//, "")))
      .filter(isFile),
  );
}

/** The tsconfigs among these files, and those of the repository that they extend, however deep. */
export function tsconfigsBehind(settings: readonly string[]): string[] {
  const files = new Set(settings.filter((path) => /tsconfig[^/\\]*\.json$/.test(path)));
  for (const path of files) {
    const bases = [extending.safeParse(parse(readText(path) ?? "")).data?.extends ?? []].flat();
    for (const base of bases.filter((name) => name.startsWith("."))) {
      const file = [base, `${base}.json`].map((name) => resolve(dirname(path), name)).find(isFile);
      if (file !== undefined && !file.split(sep).includes("node_modules")) files.add(file);
    }
  }
  return [...files];
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
