import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import ts from "typescript";

/** The browser's types would be ten times the rest. None is JSON, so a name and a method say enough. */
const BROWSER_TYPES = `AbortSignal Blob File FormData Headers ReadableStream Request Response URL
  URLSearchParams WritableStream`.split(/\s+/);

/** The types of JavaScript itself, as one file without comments, for the compiler that we ship. */
export function writeStandardTypes(path: string): void {
  const printer = ts.createPrinter({ removeComments: true });
  const names = new Set(["esnext"]);
  const parts = BROWSER_TYPES.map((name) => `interface ${name} { toString(): string }\n`);
  for (const name of names) {
    const text = readFileSync(`node_modules/typescript/lib/lib.${name}.d.ts`, "utf8");
    const file = ts.createSourceFile("lib.d.ts", text, ts.ScriptTarget.Latest);
    for (const { fileName } of file.libReferenceDirectives) names.add(fileName);
    // A module adds to the globals from within `declare global`.
    const statements = ts.isExternalModule(file) ? [] : file.statements;
    parts.push(...statements.map((it) => printer.printNode(ts.EmitHint.Unspecified, it, file)));
  }
  writeFileSync(path, parts.join("\n").replace(/^ +/gm, ""));
}

/** Node's types by file, without comments, for `init`. Their version is one that any install replaces. */
export function writeNodeTypes(path: string): void {
  const folder = "node_modules/@types/node";
  const declarations = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".d.ts"))
    .sort()
    .map((file): [string, string] => [
      file.replaceAll("\\", "/"),
      readFileSync(`${folder}/${file}`, "utf8").replace(/^ *\/\*\*[^]*?\*\/|^ +/gm, ""),
    ]);
  const manifest = { name: "@types/node", version: "0.0.0", types: "index.d.ts" };
  const files = { ...Object.fromEntries(declarations), "package.json": JSON.stringify(manifest) };
  writeFileSync(path, JSON.stringify(files));
}
