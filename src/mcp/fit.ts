// A result that would flood a model's context is cut short, and kept whole in a file.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../commands/command.js";
import { isPlainObject } from "../schema/json-equality.js";
import { digestOf } from "../system/digest.js";
import { stateFolderOf } from "../system/state-folder.js";
import { replaceText } from "../system/text-file.js";

/** docs/agents.md states these. */
const MOST_BYTES = { whole: 36_000, cut: 20_000 };
const KEPT_FILES = 20;

/** The most items that a list keeps, from the mildest cut to the hardest. */
const LENGTHS = [200, 100, 50, 30, 20, 10, 5, 2];
const CHARACTERS_FOR_AN_ITEM = 80;

export interface FittedResult extends Result {
  /** Present where lists and texts are cut. The files have the whole result, and its `data.text`. */
  cut?: { file: string; textFile?: string };
}

export function fitted(result: Result, cwd: string): FittedResult {
  if (bytesOf(result) <= MOST_BYTES.whole) return result;
  const folder = join(stateFolderOf(cwd), "results");
  const { text, format } = isPlainObject(result.data) ? result.data : {};
  const cut = {
    file: keep(folder, JSON.stringify(result, null, 1), "json"),
    textFile:
      typeof text === "string"
        ? keep(folder, text, typeof format === "string" ? format : "txt")
        : undefined,
  };
  // The start of a page or a picture is of no use.
  const data =
    cut.textFile && format ? { ...(result.data as object), text: undefined } : result.data;
  const next = result.next.slice(0, 10);
  for (const length of LENGTHS) {
    const short = { ...(shortened({ ...result, data }, length) as Result), next, cut };
    if (bytesOf(short) <= MOST_BYTES.cut) return short;
  }
  return { ...(shortened({ ...result, data: {} }, 2) as Result), next, cut };
}

/** Every key stays and keeps its type, so the value still fits the tool's schema. */
function shortened(value: unknown, length: number): unknown {
  if (Array.isArray(value)) return value.slice(0, length).map((item) => shortened(item, length));
  if (isPlainObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, one]) => [key, shortened(one, length)]),
    );
  }
  const most = length * CHARACTERS_FOR_AN_ITEM;
  return typeof value === "string" && value.length > most ? `${value.slice(0, most)}…` : value;
}

function bytesOf(result: Result): number {
  return Buffer.byteLength(JSON.stringify(result));
}

function keep(folder: string, text: string, extension: string): string {
  const file = join(folder, `${digestOf(text).slice(0, 12)}.${extension}`);
  replaceText(file, text, 0o600);
  const timeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const kept = readdirSync(folder).map((name) => join(folder, name));
  const old = kept.sort((one, other) => timeOf(other) - timeOf(one)).slice(KEPT_FILES);
  for (const path of old) rmSync(path, { force: true });
  return file;
}
