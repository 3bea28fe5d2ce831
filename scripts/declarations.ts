import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";

const RELATIVE_IMPORT = /(?<=from ")\.[^"]*(?=\.js")/g;

/**
 * Writes the declarations of a file under src/ and of all that they import, for ES modules and for
 * CommonJS. One file at a time takes a fraction of what the type checker would.
 */
export function writeDeclarations(entry: string, folder: string): void {
  const files = new Set([entry]);
  for (const file of files) {
    const options = { fileName: file, reportDiagnostics: true };
    const { outputText, diagnostics } = ts.transpileDeclaration(
      readFileSync(file, "utf8"),
      options,
    );
    const [problem] = diagnostics ?? [];
    if (problem) {
      throw new Error(`${file}: ${ts.flattenDiagnosticMessageText(problem.messageText, "\n")}`);
    }
    const stem = join(folder, relative("src", file)).replace(/\.ts$/, "");
    mkdirSync(dirname(stem), { recursive: true });
    writeFileSync(`${stem}.d.ts`, outputText);
    writeFileSync(`${stem}.d.cts`, outputText.replace(/(from "\.[^"]*)\.js"/g, '$1.cjs"'));
    for (const [path] of outputText.matchAll(RELATIVE_IMPORT)) {
      files.add(join(dirname(file), `${path}.ts`));
    }
  }
}
