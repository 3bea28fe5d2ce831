const WIDTH = 120;
/** A method, or the end of a member that has several lines. */
const STANDS_ALONE = /^\s*([})\]]|[\w$]+\??[<(])/;

/**
 * Types or a literal with a member on each line, in fewer lines: what fits goes on one, and the
 * members of the rest share theirs. A comment keeps its line, and so does the member below it.
 */
export function compacted(source: string): string {
  const lines = source.split(/\r?\n/);
  // A template may hold line breaks of its own.
  if (lines.some((line) => !isComment(line) && withoutStrings(line).includes("`"))) return source;
  const done: string[] = [];
  const openings: number[] = [];
  for (const line of lines) {
    const opening = /^\s*[}\]]/.test(line) ? openings.pop() : undefined;
    if (opening === undefined) done.push(line);
    else for (const short of blockOf(done.splice(opening), line)) done.push(short);
    if (/[{[]$/.test(line) && !hasComment(line)) openings.push(done.length - 1);
  }
  return done.join("\n");
}

function blockOf([opening = "", ...members]: readonly string[], closing: string): string[] {
  const gap = opening.endsWith("{") ? " " : "";
  const inner = members.map((line) => line.trim()).join(" ");
  const whole = `${opening}${gap}${inner.replace(/[;,]$/, "")}${gap}${closing.trim()}`;
  if (whole.length <= WIDTH && members.every(isMember)) return [whole];

  const depth = indentOf(members[0] ?? "");
  const lines: string[] = [];
  let hasRoom = false;
  for (const line of members) {
    const last = lines.at(-1) ?? "";
    const isPlain = isMember(line) && indentOf(line) === depth && !STANDS_ALONE.test(line);
    const joined = `${last} ${line.trim()}`;
    if (hasRoom && isPlain && joined.length <= WIDTH) lines[lines.length - 1] = joined;
    else {
      lines.push(line);
      hasRoom = isPlain && !isComment(last);
    }
  }
  return [opening, ...lines, closing];
}

function isMember(line: string): boolean {
  return /[;,]$/.test(line) && !hasComment(line);
}

function isComment(line: string): boolean {
  return /^\s*(\/[/*]|\*)/.test(line);
}

function hasComment(line: string): boolean {
  return isComment(line) || /\/[/*]/.test(withoutStrings(line));
}

function withoutStrings(line: string): string {
  return line.replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1/g, "");
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
