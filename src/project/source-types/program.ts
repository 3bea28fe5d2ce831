// Types are read by the compiler that we ship, whichever the project has. So TypeScript 5, 6 and 7
// give the same schemas, and no code of the project or of its packages runs.
import { resolve } from "node:path";
import type * as TypeScript from "typescript";
import { shippedFile } from "../../system/installation.js";
import { shippedTypeScript } from "../../system/loader/shipped-typescript.js";
import { tsconfigPathOf } from "../../system/tsconfig.js";

export type Compiler = typeof TypeScript;

export interface TypedProgram {
  readonly ts: Compiler;
  readonly program: TypeScript.Program;
  readonly checker: TypeScript.TypeChecker;
}

/** What a program has beside the files on disk. Paths are absolute. */
export interface Overlay {
  /** More files to begin with. */
  readonly roots: readonly string[];
  /** Counts in place of what is saved. The file need not exist. */
  readonly textOf: (path: string) => string | undefined;
  /** The file that stands for a package, by the package's name. */
  readonly packages: Readonly<Record<string, string[]>>;
}

/** The file and all that it imports, under its settings. Programs may share what is `parsed`. */
export function programOf(
  path: string,
  parsed = new Map<string, TypeScript.SourceFile | undefined>(),
  overlay?: Overlay,
): TypedProgram {
  const { ts } = shippedTypeScript();
  const config = configOf(ts, path);
  const options: TypeScript.CompilerOptions = {
    ...config.options,
    allowJs: true,
    noLib: true,
    lib: undefined,
    // Without the first, `null` would vanish from every type. Without the second, the order of a union would vary.
    strictNullChecks: true,
    stableTypeOrdering: true,
    ...(overlay && { paths: { ...config.options.paths, ...overlay.packages } }),
  };
  const ambient = config.fileNames.filter((file) => file.endsWith(".d.ts"));
  const standard = shippedFile("dist/standard-types.d.ts");
  const host = ts.createCompilerHost(options);
  if (overlay) {
    const textOf = (file: string): string | undefined => overlay.textOf(resolve(file));
    host.readFile = (file) => textOf(file) ?? ts.sys.readFile(file);
    host.fileExists = (file) => textOf(file) !== undefined || ts.sys.fileExists(file);
  }
  const getSourceFile: typeof host.getSourceFile = (file, version) => {
    if (!parsed.has(file)) parsed.set(file, host.getSourceFile(file, version));
    return parsed.get(file);
  };
  const roots = [standard, path, ...(overlay?.roots ?? []), ...ambient];
  const program = ts.createProgram(roots, options, { ...host, getSourceFile });
  return { ts, program, checker: program.getTypeChecker() };
}

function configOf(
  ts: Compiler,
  path: string,
): Pick<TypeScript.ParsedCommandLine, "options" | "fileNames"> {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => undefined };
  const tsconfig = tsconfigPathOf(path);
  const read = tsconfig && ts.getParsedCommandLineOfConfigFile(tsconfig, undefined, host);
  return read || { options: {}, fileNames: [] };
}

/** What the file exports, by name. An export of another file's is followed to its declaration. */
export function exportsOf(
  { ts, program, checker }: TypedProgram,
  path: string,
): Map<string, TypeScript.Symbol> {
  const file = program.getSourceFile(path);
  const module = file && checker.getSymbolAtLocation(file);
  return new Map(
    (module ? checker.getExportsOfModule(module) : []).map((symbol) => {
      const isAlias = symbol.flags & ts.SymbolFlags.Alias;
      return [symbol.name, isAlias ? checker.getAliasedSymbol(symbol) : symbol];
    }),
  );
}

/** The file that an import means. With `isRun`, that is a built package's code, and not its types. */
export function resolveImport(
  { ts, program }: TypedProgram,
  specifier: string,
  importer: string,
  isRun = false,
): string | undefined {
  const options = {
    ...program.getCompilerOptions(),
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    resolveJsonModule: true,
    noDtsResolution: isRun,
  };
  return ts.resolveModuleName(specifier, importer, options, ts.sys).resolvedModule
    ?.resolvedFileName;
}
