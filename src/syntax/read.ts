import { readEdn } from "./edn/read.js";
import type { Tree } from "./form.js";
import { readJson } from "./json/read.js";
import { LIMITS } from "./limits.js";
import type { Source } from "./source.js";
import { spellingOf } from "./spelling.js";
import { readYaml } from "./yaml/read.js";

/** A file as forms, in whichever spelling its name says. */
export function readTree(source: Source): Tree {
  const spelling = spellingOf(source.file);
  const most = spelling === "yaml" ? LIMITS.yamlCharacters : LIMITS.characters;
  if (source.text.length > most) {
    const message = `This file has more than ${most} characters. Split it.`;
    const span = { source, start: 0, end: 1 };
    return { problems: [{ code: "limit", span, message }], complete: false };
  }
  if (spelling === "edn") return readEdn(source);
  if (spelling === "json") return readJson(source);
  return readYaml(source);
}
