/** How test runners, compilers and linters mark a line that tells of a fault. */
const FAULT = /\b(fail(s|ed|ure)?|errors?|not ok)\b|[✗✖✕×❯]/i;
const HARMLESS = /\b(warning|pass(ed)?)\b|[✓✔]/i;
const LINES_AFTER = 15;
const MOST_LINES = 60;

/**
 * What a failed check's output says against these files: each line that names one as at fault,
 * with those that follow it. Undefined where it blames none, though it may list them as passing.
 */
export function excerptAgainst(
  paths: readonly string[],
  passages: readonly string[],
): string | undefined {
  const excerpts = passages.flatMap((passage) => {
    const lines = passage.split(/\r?\n/);
    let until = -1;
    return lines.filter((line, index) => {
      if (paths.some((path) => blames(path, line, lines[index + 1]))) until = index + LINES_AFTER;
      return index <= until;
    });
  });
  return excerpts.length > 0 ? excerpts.slice(0, MOST_LINES).join("\n") : undefined;
}

function blames(path: string, given: string, next = ""): boolean {
  const line = given.replaceAll("\\", "/");
  const at = line.indexOf(path);
  if (at < 0) return false;
  const [before, after] = [line.slice(0, at), line.slice(at + path.length)];
  if (/[\w.-]$/.test(before) || /^\.?\w/.test(after)) return false;
  const rest = `${before.replace(/\S*$/, "")} ${after}`;
  // A linter gives a file a line of its own, and its faults below that.
  if (rest.trim() === "") return FAULT.test(next);
  const hasPlace = /^[:(]\d/.test(after);
  if (hasPlace && before === "" && !/^\S+\s+warning\b/i.test(after)) return true;
  return !HARMLESS.test(rest) && (hasPlace || FAULT.test(rest));
}
