export interface Place {
  file: string;
  /** From 0. */
  line: number;
}

/** Where a stack or the compiler first names one of these files, as `a.ts:3:9` or `a.ts(3,9)`. */
export function firstPlaceIn(output: string, files: readonly string[]): Place | undefined {
  // Node's runner first names the line that declares a test. The stack has the assertion's.
  const lines = output.split("\n");
  for (const text of [...lines.filter((line) => /^\s*(at|❯) /.test(line)), ...lines]) {
    for (const file of files) {
      const after = [file, encodeURI(file)].map(
        (name) => text.replaceAll("\\", "/").split(name)[1],
      );
      const line = after.map((rest) => /^[:(](\d+)/.exec(rest ?? "")?.[1]).find(Boolean);
      if (line !== undefined) return { file, line: Math.max(0, Number(line) - 1) };
    }
  }
  return undefined;
}

/** The files that lines begin with, as in a compiler's `src/a.ts:3:9`. A package's are left out. */
export function filesNamedIn(output: string): string[] {
  return [...output.matchAll(/^(?:\w*Error(?: \[\w+\])?: )?(.+?\.[cm]?[jt]sx?)[:(]\d/gm)]
    .flatMap(([, file]) => file ?? [])
    .filter((file) => !file.includes("node_modules"));
}
