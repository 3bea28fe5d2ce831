// The library's main entry point, in several files, so that an application loads only what it comes to use.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { build, type BuildOptions, type Metafile, type Plugin } from "esbuild";

const FOLDER = "dist/library";
const MAIN = "runtime.cjs";
const LAYERS = ["syntax", "schema", "manifest", "analysis", "runtime"];

/** Each is loaded when one of its exports is first read, with all that only such modules import. */
const ON_DEMAND = {
  reader: "src/runtime/checked-workflow.ts",
  flow: "src/analysis/flow/flow.ts",
  javascript: "src/syntax/embedded.ts",
  validators: "src/schema/zod.ts",
  "json-schema": "src/schema/json-schema/part.ts",
  patterns: "src/schema/pattern.ts",
  "halted-run": "src/runtime/halts/halted-run.ts",
  holder: "src/runtime/halts/holder.ts",
  hold: "src/runtime/halts/hold.ts",
  progress: "src/runtime/halts/progress.ts",
  admission: "src/runtime/halts/admission.ts",
  waiting: "src/runtime/halts/waiting.ts",
  "remaining-steps": "src/runtime/halts/remaining-steps.ts",
  prompts: "src/runtime/prompts/answer.ts",
  cockatiel: "src/runtime/local/cockatiel.ts",
  transactions: "src/runtime/local/transactions.ts",
  "call-alone": "src/runtime/call-alone.ts",
  "http-request": "src/runtime/http-request.ts",
  accepts: "src/schema/accepts.ts",
  rests: "src/runtime/contract/rest.ts",
  abridge: "src/schema/abridge.ts",
  "near-miss": "src/syntax/near-miss.ts",
  "print-schema": "src/schema/print.ts",
  "print-clojure": "src/manifest/clojure/print.ts",
  "print-javascript": "src/manifest/javascript/print.ts",
};

/** Tells builds of the library apart, as its version does not between releases. */
export function libraryDigest(): string {
  const hash = createHash("sha256");
  const files = LAYERS.flatMap((layer) =>
    readdirSync(join("src", layer), { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".ts"))
      .map((file) => `src/${layer}/${file.replaceAll("\\", "/")}`),
  );
  for (const file of files.sort()) hash.update(readFileSync(file, "utf8").replaceAll("\r\n", "\n"));
  return hash.digest("hex").slice(0, 8);
}

/** A file that splitting gave. */
interface Part {
  readonly text: string;
  readonly exports: readonly string[];
  /** Whether the main part needs it from the start. It then goes into that one's file. */
  readonly isCore: boolean;
}

/** Writes the main file and its parts. Only ES modules can be split, so each becomes CommonJS afterwards. */
export async function buildLibrary(given: BuildOptions): Promise<Metafile> {
  const options = { ...given, outdir: FOLDER, outExtension: { ".js": ".cjs" } };
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: { runtime: "src/runtime/index.ts", ...ON_DEMAND },
    format: "esm",
    splitting: true,
    sourcemap: "inline",
    metafile: true,
    write: false,
    plugins: [keptApart],
  });
  const outputOf = (name: string): Metafile["outputs"][string] | undefined =>
    metafile.outputs[`${FOLDER}/${name}`];
  const imported = outputOf(MAIN)?.imports.filter(({ external }) => !external) ?? [];
  const core = imported.map(({ path }) => basename(path));
  const parts = new Map(
    outputFiles.map(({ path, text }): [string, Part] => {
      const name = basename(path);
      return [name, { text, exports: outputOf(name)?.exports ?? [], isCore: core.includes(name) }];
    }),
  );
  const write = (names: string[], own: BuildOptions): Promise<unknown> =>
    build({
      ...options,
      entryPoints: names.map((name) => ({ in: name, out: basename(name, ".cjs") })),
      format: "cjs",
      plugins: [asCommonJs(parts)],
      ...own,
    });
  const others = [...parts.keys()].filter((name) => name !== MAIN && !core.includes(name));
  // A cell's stack passes through the main file, so that keeps its names.
  await Promise.all([
    write([MAIN], { banner: { js: `"use strict";${loaderOf(others)}` } }),
    write(others, { ...AS_FUNCTION, minifyIdentifiers: true }),
  ]);
  return metafile;
}

/**
 * A part requires nothing itself: the main file hands it the others. Where the cache of modules has been
 * emptied meanwhile, as by Jest's `resetModules`, it would get a second library, with other errors.
 */
const AS_FUNCTION: BuildOptions = {
  banner: { js: `"use strict";module.exports = (loadPart) => { const module = { exports: {} };` },
  footer: { js: "return module.exports; };" },
};

/** Each `require` is spelt out, for an application's bundler to find. */
function loaderOf(names: readonly string[]): string {
  const files = names.map((name) => `"${name}": () => require("./${name}")`);
  return `const partFiles = { ${files.join(", ")} }, loadedParts = {};
const loadPart = (name) => (loadedParts[name] ??= module.exports[name] ?? partFiles[name]()(loadPart));`;
}

const keptApart: Plugin = {
  name: "kept-apart",
  setup(bundler) {
    const names = new Map(Object.entries(ON_DEMAND).map(([name, file]) => [resolve(file), name]));
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ resolveDir, path }) => {
      const name = names.get(resolve(resolveDir, path.replace(/js$/, "ts")));
      return name ? { path: `on-demand:${name}.cjs`, external: true } : undefined;
    });
  },
};

/** The main file exports each part of the core under its name, for the other files to import. */
function asCommonJs(parts: ReadonlyMap<string, Part>): Plugin {
  const core = [...parts].flatMap(([name, { isCore }]) => (isCore ? name : []));
  const sourceOf = (name: string): string => resolve(FOLDER, name.replace(/cjs$/, "js"));
  const nameOf = (source: string): string => `${basename(source, ".js")}.cjs`;
  return {
    name: "as-commonjs",
    setup(bundler) {
      bundler.onResolve({ filter: /\.cjs$/ }, ({ kind, path, importer }) => {
        const name = basename(path.replace("on-demand:", ""));
        if (kind === "entry-point") return { path: sourceOf(name) };
        if (path.startsWith("on-demand:")) return { path: name, namespace: "on-demand" };
        const isWithinCore = [MAIN, ...core].includes(nameOf(importer));
        return isWithinCore ? { path: sourceOf(name) } : { path: name, namespace: "part" };
      });
      bundler.onLoad({ filter: /./, namespace: "file" }, ({ path }) => {
        const exported = nameOf(path) === MAIN ? core : [];
        const lines = exported.map((name) => `export * as "${name}" from "./${name}";`);
        return { contents: [parts.get(nameOf(path))?.text, ...lines].join("\n") };
      });
      bundler.onLoad({ filter: /./, namespace: "part" }, ({ path }) => {
        return { contents: `module.exports = loadPart("${path}");` };
      });
      bundler.onLoad({ filter: /./, namespace: "on-demand" }, ({ path }) => {
        const getters = parts.get(path)?.exports.map((name) => {
          return `get ${name}() { return load().${name}; }`;
        });
        const load = `let part; const load = () => (part ??= loadPart("${path}"));`;
        return { contents: `${load} module.exports = { ${getters?.join()} };` };
      });
    },
  };
}
