import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { build, type BuildOptions, type Metafile, type Plugin } from "esbuild";
import { writeDeclarations } from "./declarations.js";
import { buildExtension, META_URL_IN_COMMONJS } from "./extension-bundle.js";
import { writeJsonSchemas } from "./json-schemas.js";
import { buildLibrary, libraryDigest } from "./library-bundle.js";
import { writeNotices } from "./notices.js";
import { writeNodeTypes, writeStandardTypes } from "./standard-types.js";

/** The library takes a bundle's snapshots only from a command of its own build. */
const BUILD = { MYCELIUM_BUILD: JSON.stringify(libraryDigest()) };

const shared: BuildOptions = {
  bundle: true,
  define: BUILD,
  // jsonc-parser's CommonJS build hides its requires from the bundler.
  mainFields: ["module", "main"],
  // The package's build for Node requires Node's own modules, which the library must do without.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  sourcemap: true,
  metafile: true,
  logLevel: "warning",
};

/** The other programs that Node starts. They share chunks, and each loads only those that it comes to use. */
const programs: BuildOptions = {
  ...shared,
  entryPoints: {
    "run-host": "src/run/host.ts",
    models: "src/agents/models/index.ts",
    "type-checker": "src/gate/types/type-checker.ts",
    validators: "src/project/source-types/validators/child.ts",
    watchdog: "src/system/processes/watchdog.ts",
    "write-guard": "src/agents/write-guard.ts",
    "mocha-one-file": "src/gate/runners/mocha-one-file.ts",
    terminal: "src/extension/terminal/main.ts",
  },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  platform: "node",
  target: "node20",
  format: "esm",
  splitting: true,
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: `import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);`,
  },
};

/** The `mycelium` command, and a task's process. They only load a bundle, and so share no chunk. */
const cli: BuildOptions = {
  ...shared,
  entryPoints: { cli: "src/cli/main.ts", task: "src/cli/task-main.ts" },
  outdir: "dist",
  platform: "node",
  target: "node20",
  format: "esm",
};

/** All the commands, as one script, whose compiled code src/cli/precompiled.ts can keep. */
const commands: BuildOptions = {
  ...shared,
  ...META_URL_IN_COMMONJS,
  entryPoints: { commands: "src/cli/bundle.ts" },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  platform: "node",
  target: "node20",
  format: "cjs",
  lineLimit: 200,
  supported: { "dynamic-import": false },
  minify: true,
};

/** The TypeScript loader starts with every test run, so it shares no chunks and stays small. */
const loader: BuildOptions = {
  ...shared,
  entryPoints: ["src/system/loader/register.ts", "src/system/loader/import-hooks.ts"],
  outdir: "dist",
  platform: "node",
  target: "node20",
  format: "esm",
};

/** CommonJS, so that require() can load it at the moment when it is needed. */
const compiler: BuildOptions = {
  ...loader,
  entryPoints: ["compiler", "typescript", "run-compiled"].map(
    (name) => `src/system/loader/${name}.ts`,
  ),
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  minify: true,
  ...META_URL_IN_COMMONJS,
  // Node prints the line that threw.
  lineLimit: 200,
  sourcemap: false,
};

/** The parser is CommonJS, so it would be bundled for an import that nothing uses. */
const withoutUnusedParser: Plugin = {
  name: "unused-parser",
  setup(bundler) {
    bundler.onResolve({ filter: /^@babel\/parser$/ }, ({ path }) => {
      return { path: createRequire(import.meta.url).resolve(path), sideEffects: false };
    });
  },
};

/** The gate's probe and its player of scenarios, which any test runner must be able to require. */
const probe: BuildOptions = {
  ...compiler,
  entryPoints: {
    probe: "src/gate/probe/child.ts",
    "probe-host": "src/gate/probe/host.ts",
    scenarios: "src/gate/scenarios/child.ts",
  },
  plugins: [withoutUnusedParser],
};

/** Pages. Each is one script and one style sheet, which `graph --format html` also embeds. */
const webviews: BuildOptions = {
  ...shared,
  entryPoints: [
    { in: "webview/graph/main.ts", out: "graph" },
    { in: "webview/graph/main.css", out: "graph" },
    { in: "webview/control/main.ts", out: "control" },
    { in: "webview/control/main.css", out: "control" },
    { in: "webview/open-points/main.ts", out: "open-points" },
    { in: "webview/open-points/main.css", out: "open-points" },
  ],
  outdir: "dist/webview",
  target: "es2023",
  minify: true,
  sourcemap: false,
  loader: { ".svg": "text" },
};

/** What an application imports. */
const library: BuildOptions = {
  ...loader,
  // Five copies ship in the tarball. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
};

/** The optional entry point throws the main one's errors, so that `instanceof` holds for both. */
function errorsFrom(path: string): Plugin {
  return {
    name: "shared-errors",
    setup(bundler) {
      bundler.onResolve({ filter: /\/errors\.js$/ }, ({ resolveDir, path: imported }) => {
        const isOurs = resolve(resolveDir, imported) === resolve("src/runtime/errors.js");
        return isOurs ? { path, external: true } : undefined;
      });
    },
  };
}

/** `mycelium/temporal`. The SDK is the application's own. */
const temporal: BuildOptions = {
  ...library,
  entryPoints: ["src/runtime/temporal/index.ts"],
  outdir: "dist/library/temporal",
  external: ["@temporalio/*"],
  plugins: [errorsFrom("../index.js")],
};
const commonJsTemporal: BuildOptions = {
  ...temporal,
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  plugins: [errorsFrom("../index.cjs")],
  ...META_URL_IN_COMMONJS,
};
/** Temporal's worker bundles this for its sandbox, where nothing of Node's may be imported. */
const temporalSandbox: BuildOptions = {
  ...temporal,
  entryPoints: ["src/runtime/temporal/sandbox/workflow.ts"],
  platform: "neutral",
  plugins: [],
};
const temporalBuilds = [temporal, commonJsTemporal, temporalSandbox];

/** `mycelium/models`. Here too the SDK is the application's own. */
const models: BuildOptions = {
  ...library,
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  ...META_URL_IN_COMMONJS,
  entryPoints: ["src/agents/models/index.ts"],
  outdir: "dist/library/models",
  external: ["@anthropic-ai/sdk"],
};

async function bundle(...all: BuildOptions[]): Promise<Metafile[]> {
  const results = await Promise.all(
    all.map((options) => build({ ...options, define: { ...options.define, ...BUILD } })),
  );
  return results.flatMap(({ metafile }) => metafile ?? []);
}

rmSync("dist", { recursive: true, force: true });
const [ofRuntime, ofOtherEntries, ofTools, ofExtension] = await Promise.all([
  buildLibrary(library),
  bundle(models, ...temporalBuilds),
  bundle(programs, cli, commands, loader, compiler, probe, webviews),
  buildExtension(shared),
]);
const ofLibrary = [ofRuntime, ...ofOtherEntries];
writeNotices("dist/library", ofLibrary);
writeNotices(
  "dist",
  [...ofLibrary, ...ofTools, ofExtension],
  ["node_modules/elkjs", "node_modules/@types/node"],
);
writeStandardTypes("dist/standard-types.d.ts");
writeNodeTypes("dist/node-types.json");
const namesIn = (file: string): string =>
  Object.keys(createRequire(import.meta.url)(`../${file}`) as object)
    .filter((name) => !name.endsWith(".cjs"))
    .join(", ");
// Node reads through all of a CommonJS file that an ES module imports, so that one is kept short.
const names = `{ ${namesIn("dist/library/runtime.cjs")} }`;
writeFileSync(
  "dist/library/index.cjs",
  `"use strict";\nconst ${names} = require("./runtime.cjs");\nmodule.exports = ${names};\n`,
);
// One copy serves both kinds of module, so that they share its errors and its open resources.
for (const folder of ["dist/library", "dist/library/models"]) {
  const names = namesIn(`${folder}/index.cjs`);
  writeFileSync(`${folder}/index.js`, `export { ${names} } from "./index.cjs";\n`);
}
copyFileSync("node_modules/elkjs/lib/elk-worker.min.js", "dist/elk.cjs");
chmodSync("dist/cli.js", 0o755);
writeJsonSchemas("dist/schemas");
writeDeclarations("src/runtime/index.ts", "dist/library/types");
writeDeclarations("src/runtime/temporal/index.ts", "dist/library/types");
writeDeclarations("src/agents/models/index.ts", "dist/library/types");
