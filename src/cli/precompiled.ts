import { createRequire } from "node:module";

// An `import` of node:fs would load its streams and promises too, which takes milliseconds.
const load = createRequire(import.meta.url);
const fs = load("node:fs") as typeof import("node:fs");
const { fileURLToPath } = load("node:url") as typeof import("node:url");
const { Script } = load("node:vm") as typeof import("node:vm");

const REFUSED = 2;

/**
 * Loads a CommonJS bundle of this folder, with V8's compiled code from an earlier run of the same
 * `use`, which is kept beside it. Where the folder cannot be written, every run compiles.
 */
export function requirePrecompiled(bundle: string, use = "any"): unknown {
  const filename = fileURLToPath(new URL(bundle, import.meta.url));
  // V8 tells sources apart by their length alone.
  const edition = `${Math.round(fs.statSync(filename).mtimeMs)}-${process.versions.v8}`;
  const cache = `${filename}.${use}-${edition}-${process.arch}.cache`;
  const cachedData = attempt(() => fs.readFileSync(cache));
  const source = `(function (require, module, __filename) {${fs.readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    // By the end, the functions that a run needs have all been compiled, unless it was refused.
    process.once("exit", (status) => {
      if (status !== REFUSED) attempt(() => save(cache, script.createCachedData()));
    });
  }
  const module = { exports: {} };
  (script.runInThisContext() as (...scope: unknown[]) => void)(load, module, filename);
  return module.exports;
}

function save(path: string, data: Buffer): void {
  const draft = `${path}.${process.pid}.cache`;
  fs.writeFileSync(draft, data);
  fs.renameSync(draft, path);
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
