// Bundles the extension in parts, so that activation reads only what it runs.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { build, transform, type BuildOptions, type Metafile } from "esbuild";

/** CommonJS has no import.meta. */
export const META_URL_IN_COMMONJS = {
  define: { "import.meta.url": "importMetaUrl" },
  banner: {
    js: `"use strict"; const importMetaUrl = require("node:url").pathToFileURL(__filename).href;`,
  },
};

/**
 * Each `await import` becomes a file of its own. The extension host loads CommonJS fastest, and
 * esbuild splits only ES modules, so the parts are made as those and then converted one by one.
 */
export async function buildExtension(shared: BuildOptions): Promise<Metafile> {
  const forNode = { platform: "node", target: "node20", minify: true } as const;
  const { outputFiles, metafile } = await build({
    ...shared,
    ...forNode,
    entryPoints: { main: "src/extension/main.ts", layout: "src/extension/views/layout-worker.ts" },
    outdir: "dist/extension",
    outExtension: { ".js": ".cjs" },
    format: "esm",
    splitting: true,
    // The extension only names agents. It is the command line that speaks to them.
    external: ["vscode", "@agentclientprotocol/sdk"],
    sourcemap: "inline",
    write: false,
    metafile: true,
  });
  await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const { code, map } = await transform(text, {
        ...forNode,
        format: "cjs",
        supported: { "dynamic-import": false },
        define: META_URL_IN_COMMONJS.define,
        banner: text.includes("import.meta") ? META_URL_IN_COMMONJS.banner.js : '"use strict";',
        lineLimit: 200,
        sourcemap: true,
      });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `${code}//# sourceMappingURL=${basename(path)}.map\n`);
      writeFileSync(`${path}.map`, map);
    }),
  );
  return metafile;
}
