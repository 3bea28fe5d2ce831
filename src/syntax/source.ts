/** The text of one manifest file. `file` is relative to the project's root, with forward slashes. */
export interface Source {
  readonly file: string;
  readonly text: string;
}

/** A stretch of a source, in UTF-16 offsets, the end excluded. */
export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** Counted from zero, as in LSP. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Location {
  file: string;
  range: Range;
}

export function locationOf({ source, start, end }: Span): Location {
  return {
    file: source.file,
    range: { start: positionAt(source, start), end: positionAt(source, end) },
  };
}

export function positionAt(source: Source, offset: number): Position {
  const starts = lineStartsOf(source);
  let line = 0;
  let last = starts.length - 1;
  while (line < last) {
    const middle = Math.ceil((line + last) / 2);
    if ((starts[middle] ?? 0) <= offset) line = middle;
    else last = middle - 1;
  }
  return { line, character: offset - (starts[line] ?? 0) };
}

const lineStarts = new WeakMap<Source, number[]>();

function lineStartsOf(source: Source): number[] {
  let starts = lineStarts.get(source);
  if (!starts) {
    starts = [0];
    for (const lineEnd of source.text.matchAll(/\r\n?|\n/g)) {
      starts.push(lineEnd.index + lineEnd[0].length);
    }
    lineStarts.set(source, starts);
  }
  return starts;
}
