// Makes a program of the modules that compiled-modules.ts gave. Node needs --experimental-vm-modules for it.
import { SourceTextModule, SyntheticModule, type Module } from "node:vm";
import type { CompiledModule } from "./compiled-modules.js";

/** The entry, ready to be evaluated. Each call makes new instances. `builtinOf` gives one of Node's own modules. */
export async function linked(
  compiled: readonly CompiledModule[],
  builtinOf = (name: string): object | undefined => process.getBuiltinModule(name),
): Promise<Module> {
  const modules = withoutWarnings((): Module[] =>
    compiled.map(({ url, code }) => new SourceTextModule(code, { identifier: url })),
  );
  const [entry] = modules;
  if (!entry) throw new Error("A program needs a module.");
  const builtins = new Map<string, Module>();
  await entry.link((specifier, importer) => {
    const place = compiled[modules.indexOf(importer)]?.imports[specifier];
    const name = specifier.replace(/^node:/, "");
    const found =
      modules[place ?? -1] ?? builtins.get(name) ?? asModule(builtinOf(specifier), name);
    if (place === undefined) builtins.set(name, found);
    return found;
  });
  return entry;
}

/** Node warns that these modules are experimental, which is no news about the program. */
function withoutWarnings<T>(work: () => T): T {
  const emitWarning: unknown = Reflect.get(process, "emitWarning");
  process.emitWarning = () => undefined;
  try {
    return work();
  } finally {
    Reflect.set(process, "emitWarning", emitWarning);
  }
}

function asModule(whole: object | undefined, name: string): Module {
  if (!whole) throw new Error(`${name} was not compiled.`);
  const exports = Object.entries({ ...whole, default: whole });
  return new SyntheticModule(
    exports.map(([key]) => key),
    function () {
      for (const [key, value] of exports) this.setExport(key, value);
    },
  );
}
