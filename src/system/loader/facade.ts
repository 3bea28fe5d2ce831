import { compiler, isTypeScript, resolveAsTypeScript } from "./resolve.js";

// The three forms in which sucrase writes an export.
const ASSIGNED = /\bexports\.([\p{ID_Continue}$]+)\s*=/gu;
const PASSED_ON = /_createNamedExportFrom\([^,]+, '([^']+)'/g;
const ALL_PASSED_ON = /(\w+) = require\('([^']+)'\); _createStarExport\(\1\)/g;

/**
 * An ES module with the exports of a CommonJS TypeScript file. Left to itself, Node would find no
 * names in the file, and would give all its exports as the default one.
 */
export function moduleFacadeOf(path: string): string {
  const names = [...new Set(exportedNames(path, new Set()))].filter((name) => name !== "default");
  return [
    `import { createRequire } from "node:module";`,
    `const loaded = createRequire(import.meta.url)(${JSON.stringify(path)});`,
    `export default loaded?.__esModule ? loaded.default : loaded;`,
    ...names.map((name, index) => {
      const quoted = JSON.stringify(name);
      return `const _${index} = loaded[${quoted}]; export { _${index} as ${quoted} };`;
    }),
  ].join("\n");
}

function exportedNames(path: string | undefined, seen: Set<string>): string[] {
  if (path === undefined || !isTypeScript(path) || seen.has(path)) return [];
  seen.add(path);
  const code = compiler().compile(path, "commonjs");
  return [
    ...[...code.matchAll(ASSIGNED), ...code.matchAll(PASSED_ON)].map(([, name = ""]) => name),
    ...[...code.matchAll(ALL_PASSED_ON)].flatMap(([, , specifier = ""]) =>
      exportedNames(resolveAsTypeScript(specifier, path), seen),
    ),
  ];
}
