import { readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readText } from "../../system/text-file.js";

const CONFIGURATION = /(\.config\.\w+|^tsconfig.*\.json|^\.mocharc.*|^package\.json)$/;

/** The files in this folder that hold a tool's settings. */
export function configurationIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && CONFIGURATION.test(entry.name))
    .map(({ name }) => join(folder, name));
}

/** The files that these settings name, such as a test runner's set-up, and each tsconfig that is extended. */
export function filesNamedIn(settings: readonly string[]): string[] {
  const files = new Set(settings);
  for (const path of files) {
    if (!settings.includes(path) && !path.endsWith(".json")) continue;
    const text = readText(path) ?? "";
    const names = [
      ...[...text.matchAll(/[\w@./-]+\.(?:[cm]?[jt]s|json)\b/g)].map(([name]) => name),
      ...[...text.matchAll(/"extends"\s*:\s*"(\.[^"]+)"/g)].map(([, name]) => `${name}.json`),
    ];
    for (const name of names) {
      const named = resolve(dirname(path), name.replace(/^\//, ""));
      if (statSync(named, { throwIfNoEntry: false })?.isFile()) files.add(named);
    }
  }
  return [...files].filter((path) => !settings.includes(path));
}
