import Module, { isBuiltin } from "node:module";
import { isAbsolute } from "node:path";
import { shippedFile } from "../installation.js";
import { hasCode } from "../text-file.js";
import {
  compiler,
  fileAt,
  isTypeScript,
  resolveAsTypeScript,
  SHIPPED_LIBRARY,
  TYPESCRIPT_EXTENSIONS,
} from "./resolve.js";

interface LoadingModule {
  readonly filename?: string | null;
  _compile(code: string, path: string, format: "commonjs"): void;
}

/** Node 20 has no public hooks for require(); these are the ones that every loader uses. */
interface CommonJsLoader {
  _extensions: Record<string, (module: LoadingModule, path: string) => void>;
  _resolveFilename: (
    specifier: string,
    parent?: LoadingModule | null,
    ...rest: unknown[]
  ) => string;
}

export function hookRequire(): void {
  const loader = Module as unknown as CommonJsLoader;
  for (const extension of TYPESCRIPT_EXTENSIONS) loader._extensions[extension] = loadTypeScript;

  const resolveAsNode = loader._resolveFilename.bind(loader);
  loader._resolveFilename = (specifier, parent, ...rest) => {
    const importer = parent?.filename;
    const isOurs = importer && isTypeScript(importer) && !isBuiltin(specifier);
    const path = isOurs ? resolveAsTypeScript(specifier, importer) : undefined;
    try {
      return resolveAsNode(path ?? specifier, parent, ...rest);
    } catch (error) {
      if (!hasCode(error, "MODULE_NOT_FOUND")) throw error;
      const shipped = SHIPPED_LIBRARY.get(specifier);
      if (shipped) return shippedFile(shipped.require);
      const source =
        (importer && resolveAsTypeScript(specifier, importer)) || sourceOfMissing(error);
      if (source === undefined) throw error;
      return resolveAsNode(source, parent, ...rest);
    }
  };
}

function loadTypeScript(module: LoadingModule, path: string): void {
  if (compiler().isDeclaredModule(path)) {
    // On this code, callers such as Mocha try again with import().
    const error = new Error(`${path} is an ES module: load it with import, not require().`);
    throw Object.assign(error, { code: "ERR_REQUIRE_ESM" });
  }
  module._compile(compiler().compile(path, "commonjs"), path, "commonjs");
}

/** A package's `imports` or `exports` may lead to an x.js that exists only as x.ts. */
function sourceOfMissing(error: unknown): string | undefined {
  const missing = /^Cannot find module '(.+)'$/m.exec((error as Error).message)?.[1];
  return missing !== undefined && isAbsolute(missing) ? fileAt(missing) : undefined;
}
