import type { Tree } from "./form.js";
import type { Problem } from "./problem.js";
import type { Source } from "./source.js";

export const CONFLICT = "This is a merge-conflict marker. Keep one side, and remove the markers.";
export const FENCE = "This is a Markdown code fence. Remove it, and the one that goes with it.";

const STRAYS = [
  [/^<{7}(?= |$)/m, CONFLICT],
  [/^`{3}.*/m, FENCE],
  [
    /(?<=^[ -]{0,80}(?:[\w/?-]{1,80}:)?)\u00a0/m,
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

/** The first character that decoding could make nothing of. No guess is made at what it was. */
export function misencodingIn(source: Source): Problem | undefined {
  const start = ["\0", "\ufffd"].map((it) => source.text.indexOf(it)).find((at) => at >= 0);
  if (start === undefined) return undefined;
  const message = "This character is not in UTF-8 or UTF-16. Save the file as UTF-8.";
  return { code: "syntax", span: { source, start, end: start + 1 }, message };
}

/** A wrong encoding explains any other fault, but for a limit. */
export function withinEncoding(tree: Tree, source: Source): Tree {
  const cause = tree.problems[0]?.code === "limit" ? undefined : misencodingIn(source);
  return cause ? { root: tree.root, problems: [cause], complete: false } : tree;
}
