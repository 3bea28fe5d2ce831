import {
  chmodSync,
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import type * as z from "zod";
import { decodeText } from "../syntax/decode.js";
import { LIMITS } from "../syntax/limits.js";

/** A file's text as an editor shows it, or undefined where there is no such file. */
export function readText(path: string): string | undefined {
  return textFrom(() => readFileSync(path));
}

/** No encoding takes more than three bytes for a character. */
const MOST_BYTES = 3 * (LIMITS.characters + 2);

/** As `readText`, for a parser. Of a file past the size limit, just enough is read to refuse it. */
export function readSourceText(path: string): string | undefined {
  return textFrom(() =>
    statSync(path).size <= MOST_BYTES ? readFileSync(path) : readBytes(path, 0, MOST_BYTES),
  );
}

/** A file's bytes from this offset on, or none where there is no such file. */
export function readBytes(path: string, from: number, most = Infinity): Buffer {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size <= from) return Buffer.alloc(0);
  const bytes = Buffer.alloc(Math.min(size - from, most));
  const descriptor = openSync(path, "r");
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, from));
  } finally {
    closeSync(descriptor);
  }
}

function textFrom(read: () => Uint8Array): string | undefined {
  try {
    return decodeText(read());
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EISDIR", "ELOOP")) return undefined;
    throw error;
  }
}

/** A JSON file of our own. Undefined where it is missing, damaged or of another shape. */
export function readRecord<Shape>(path: string, schema: z.ZodType<Shape>): Shape | undefined {
  try {
    return schema.parse(JSON.parse(readText(path) ?? ""));
  } catch {
    return undefined;
  }
}

/** Writes a new file, with its folders. False where something has that name already. */
export function createText(path: string, text: string): boolean {
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

/** Writes a file whole or not at all. A link in its place is replaced, never followed. */
export function replaceText(path: string, text: string | Uint8Array, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode });
    // The umask has had its say in the mode of a new file.
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Whether a system call failed for one of these reasons. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
