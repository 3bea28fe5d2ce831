import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createText } from "../../system/text-file.js";

/**
 * A name beside one of a cell's files, for a file that lasts one run. It must lie there,
 * since the project's runner takes only files that its own patterns match.
 */
export function temporaryNameFor(file: string): string {
  const mark = `.mycelium-${randomBytes(4).toString("hex")}`;
  // What the gate writes is TypeScript, beside JavaScript too.
  return file.replace(
    /(\.test|\.spec)?\.(m?[jt]s|json)$/,
    (ending) => mark + ending.replace(/js$/, "ts"),
  );
}

/** Whether this is such a file, left behind by a run that was killed. */
export function isTemporaryFile(file: string): boolean {
  return /\.mycelium-[0-9a-f]{8}(\.test|\.spec)?\.(m?ts|json)$/.test(file);
}

export async function withFiles<T>(
  folder: string,
  files: Readonly<Record<string, string>>,
  work: () => Promise<T> | T,
): Promise<T> {
  try {
    for (const [file, text] of Object.entries(files)) createText(join(folder, file), text);
    return await work();
  } finally {
    for (const file of Object.keys(files)) rmSync(join(folder, file), { force: true });
  }
}
