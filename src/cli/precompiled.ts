import { readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import type * as Bundle from "./bundle.js";

/**
 * Loads the commands' bundle with V8's compiled code from an earlier run, which is kept beside it
 * and spares each start a tenth of a second. Where the folder cannot be written, every run compiles.
 * Node's own `enableCompileCache` begins with Node 22.
 */
export function loadCommands(): typeof Bundle {
  const filename = fileURLToPath(new URL("commands.cjs", import.meta.url));
  // V8 tells sources apart by their length alone. Its tag stands for its version, its flags and the CPU.
  const cache = `${filename}.${Math.round(statSync(filename).mtimeMs)}-${cachedDataVersionTag()}.cache`;
  const cachedData = attempt(() => readFileSync(cache));
  const source = `(function (require, module, __filename) {${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    // By the end, the functions that this run needed have been compiled too.
    process.once("exit", () => attempt(() => save(cache, script.createCachedData())));
  }
  const module = { exports: {} };
  (script.runInThisContext() as (...scope: unknown[]) => void)(
    createRequire(filename),
    module,
    filename,
  );
  return module.exports as typeof Bundle;
}

function save(path: string, data: Buffer): void {
  const draft = `${path}.${process.pid}.cache`;
  writeFileSync(draft, data);
  renameSync(draft, path);
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
