// A program of its own: runs the modules that compiled-modules.ts has written to a file.
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { SourceTextModule, SyntheticModule, type Module } from "node:vm";
import { shippedFile } from "../installation.js";
import type { CompiledModule } from "./compiled-modules.js";

/** Node's own status for a top-level `await` that never settles. */
const UNSETTLED = 13;

async function run(compiled: readonly [CompiledModule, ...CompiledModule[]]): Promise<void> {
  const [{ url }] = compiled;
  process.argv.splice(1, 2, fileURLToPath(url));
  // No program that starts from an ES module has one.
  Reflect.deleteProperty(process, "mainModule");
  const entry = await linked(compiled).catch(() => undefined);
  if (entry) return entry.evaluate().catch(fail);
  // Nothing has run yet, and Node's own loader says better where the mistake is.
  await import(pathToFileURL(shippedFile("dist/register.js")).href);
  await import(url);
}

/** A listener for unhandled rejections must not make a program that threw end well. */
function fail(error: unknown): never {
  process.exitCode = 1;
  throw error;
}

async function linked(compiled: readonly CompiledModule[]): Promise<Module | undefined> {
  const modules = withoutWarnings((): Module[] =>
    compiled.map(({ url, code }) => new SourceTextModule(code, { identifier: url })),
  );
  const builtins = new Map<string, Module>();
  await modules[0]?.link((specifier, importer) => {
    const place = compiled[modules.indexOf(importer)]?.imports[specifier];
    const name = specifier.replace(/^node:/, "");
    const found = modules[place ?? -1] ?? builtins.get(name) ?? builtin(specifier);
    if (place === undefined) builtins.set(name, found);
    return found;
  });
  return modules[0];
}

/** Node warns that these modules are experimental, which is no news about the program. */
function withoutWarnings<T>(work: () => T): T {
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    return work();
  } finally {
    process.emitWarning = emitWarning;
  }
}

function builtin(name: string): Module {
  const whole = process.getBuiltinModule(name);
  if (!whole) throw new Error(`${name} was not compiled.`);
  const exports = Object.entries({ ...whole, default: whole });
  return new SyntheticModule(
    exports.map(([key]) => key),
    function () {
      for (const [key, value] of exports) this.setExport(key, value);
    },
  );
}

function reportUnsettled(): void {
  process.exitCode ||= UNSETTLED;
}

process.once("beforeExit", reportUnsettled);
void run(JSON.parse(readFileSync(process.argv[2] ?? "", "utf8")) as [CompiledModule]).finally(() =>
  process.off("beforeExit", reportUnsettled),
);
