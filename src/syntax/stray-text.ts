import type { Problem } from "./problem.js";
import type { Source } from "./source.js";

const STRAYS = [
  [/^<{7}(?= |$)/m, "This is a merge-conflict marker. Keep one side, and remove the markers."],
  [/^`{3}.*/m, "This is a Markdown code fence. Remove it: the file holds the manifest alone."],
  [
    /(?<=^ {0,80}(?:[\w/?-]{1,80}:)?)\u00a0/m,
    "This is a no-break space. Replace it with a plain one.",
  ],
] as const;

export const CURLY_QUOTES = 'These are curly quotes. A string stands between straight ones: "…".';

/** What a merge or a paste has left in a YAML or JSON file. It explains any other error there. */
export function strayTextIn(source: Source): Problem | undefined {
  for (const [pattern, message] of STRAYS) {
    const match = pattern.exec(source.text);
    if (!match) continue;
    const span = { source, start: match.index, end: match.index + match[0].length };
    return { code: "syntax", span, message };
  }
  return undefined;
}
