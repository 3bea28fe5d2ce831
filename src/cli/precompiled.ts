import { createRequire } from "node:module";

// An `import` of node:fs would load its streams and promises too, which takes milliseconds.
const load = createRequire(import.meta.url);
const fs = load("node:fs") as typeof import("node:fs");
const { fileURLToPath } = load("node:url") as typeof import("node:url");
const { Script } = load("node:vm") as typeof import("node:vm");

/**
 * Runs a CommonJS bundle with V8's compiled code from an earlier run, which is kept beside it.
 * Where that folder cannot be written, every run compiles.
 */
export function runPrecompiled(bundle: URL): void {
  const filename = fileURLToPath(bundle);
  // V8 tells sources apart by their length alone.
  const edition = `${Math.round(fs.statSync(filename).mtimeMs)}-${process.versions.v8}`;
  const cache = `${filename}.${edition}-${process.arch}.cache`;
  const cachedData = attempt(() => fs.readFileSync(cache));
  const source = `(function (require, __filename) {${fs.readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    // By the end, the functions that a run needs have all been compiled.
    process.once("exit", () => attempt(() => save(cache, script.createCachedData())));
  }
  (script.runInThisContext() as (require: NodeJS.Require, file: string) => void)(load, filename);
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
