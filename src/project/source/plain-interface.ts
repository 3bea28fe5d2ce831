const COMMENTS = /\/\*[^]*?\*\/|\/\/.*/g;
const MEMBER = /^(?:readonly )?(?:(\w+)|"([\w-]+)")\??: [\w.]+(?:<[\w., ]+>|\[\])?;?$/;

/**
 * The names in `interface Resources`, where each member is one line with a simple type. Undefined
 * for anything else, which takes a parser.
 */
export function plainResourceNames(text: string): string[] | undefined {
  const match = /^export interface Resources \{([^{}]*)\}/m.exec(text);
  const body = match?.[1];
  // What comes before may open a comment or a template, or declare more of the interface.
  const before = text.slice(0, match?.index).replace(COMMENTS, "");
  if (body === undefined || /\/\*|`|\bResources\b/.test(before)) return undefined;
  const lines = body
    .replace(COMMENTS, "")
    .split("\n")
    .map((line) => line.trim());
  const names = lines
    .filter((line) => line !== "")
    .map((line) => {
      const [, word, quoted] = MEMBER.exec(line) ?? [];
      return word ?? quoted;
    });
  return names.every((name) => name !== undefined) ? names : undefined;
}
