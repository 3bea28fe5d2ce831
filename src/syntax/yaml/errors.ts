import type { YAMLError } from "yaml";
import { LIMITS } from "../limits.js";
import type { Problem } from "../problem.js";
import type { Source } from "../source.js";

export const TOO_DEEP = `Values are nested more than ${LIMITS.nesting} deep here.`;

const WHOLE = "Put the whole value in single quotes";

/** Where TypeScript and JavaScript look like YAML's own syntax. Each is tried on the line at fault. */
const COLLISIONS = [
  [/:\s+!/, `YAML reads a leading ! as a tag. ${WHOLE}.`],
  [/:\s+["'][^"']*["']\s*(\||in\s|[!=]==)/, `YAML ends a value at its closing quote. ${WHOLE}.`],
  [/[{[].*\w\[\]/, `Between braces, YAML reads [] as a list. ${WHOLE}, or write Array<T>.`],
  [/:\s+\[.*\]\./, `YAML reads a leading [ as a list. ${WHOLE}.`],
  [/^[^{[]*:\s+\w.*:\s/, `YAML reads a colon and a space as the end of a key. ${WHOLE}.`],
] as const;

/** The parser's complaint, with the likely cause where the line shows one. */
export function problemOf({ code, pos: [from, to], message }: YAMLError, source: Source): Problem {
  const { text } = source;
  const start = Math.max(0, Math.min(from, text.trimEnd().length - 1));
  const [rest = ""] = /^.*/.exec(text.slice(start, start + 500)) ?? [];
  const span = { source, start, end: Math.max(start + 1, Math.min(to, start + rest.length)) };
  if (code === "RESOURCE_EXHAUSTION") return { code: "limit", span, message: TOO_DEEP };
  if (code === "TAB_AS_INDENT") {
    return { code: "syntax", span, message: "YAML indents with spaces, and this is a tab." };
  }
  const lineStart = Math.max(text.lastIndexOf("\n", start) + 1, start - 200);
  const line = text.slice(lineStart, start) + rest.slice(0, 200);
  const cause = COLLISIONS.find(([pattern]) => pattern.test(line))?.[1];
  return { code: "syntax", span, message: cause ?? `This is not YAML. ${message}.` };
}
