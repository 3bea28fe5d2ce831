import { resolve } from "node:path";
import { hasManifestExtension } from "../manifest/files.js";
import { preview } from "../runtime/data.js";
import { isPlainObject } from "../schema/json-equality.js";
import { spellingOf, type Spelling } from "../syntax/spelling.js";
import { readData, refusalAt } from "../system/data-file.js";
import { Refusal } from "../system/refusal.js";
import { readSourceText } from "../system/text-file.js";

/** The object in a file: JSON, unless its name says YAML or EDN. With no file, it is the empty one. */
export function readInputFile(cwd: string, file: string | undefined): Record<string, unknown> {
  if (file === undefined) return {};
  const path = resolve(cwd, file);
  const text = readSourceText(path);
  if (text === undefined) {
    const hint = file.trimStart().startsWith("{") ? " JSON itself goes after --data." : "";
    throw new Refusal("missing-file", `There is no input file ${file}.${hint}`);
  }
  return parseObject(file, text, hasManifestExtension(file) ? spellingOf(file) : "json", path);
}

/** A run's input, from a file or from the command line itself. */
export interface InputSource {
  readonly input?: string;
  readonly data?: string;
}

export function readInput(cwd: string, { input, data }: InputSource): Record<string, unknown> {
  if (data === undefined) return readInputFile(cwd, input);
  if (input !== undefined) throw new Refusal("usage", "Give --input or --data, not both.");
  return parseObject("--data", data, "json");
}

function parseObject(
  file: string,
  text: string,
  spelling: Spelling,
  path?: string,
): Record<string, unknown> {
  const { data, fault } = readData({ file, text }, spelling, path);
  if (fault) throw refusalAt("usage", fault);
  if (isPlainObject(data)) return data;
  const held = data === undefined ? "nothing" : preview(data);
  throw new Refusal("usage", `${file} must hold a JSON object, and holds ${held}.`);
}
