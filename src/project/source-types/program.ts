// Types are read by the compiler that we ship, whichever the project has. So TypeScript 5, 6 and 7
// give the same schemas, and no code of the project or of its packages runs.
import { dirname, resolve } from "node:path";
import type * as TypeScript from "typescript";
import { shippedFile } from "../../system/installation.js";
import { shippedTypeScript } from "../../system/loader/shipped-typescript.js";

export type Compiler = typeof TypeScript;

export interface TypedProgram {
  readonly ts: Compiler;
  readonly program: TypeScript.Program;
  readonly checker: TypeScript.TypeChecker;
}

/** These files and all that they import, under the settings that hold for the first. */
export function programOf(paths: readonly [string, ...string[]]): TypedProgram {
  const { ts } = shippedTypeScript();
  const config = configOf(ts, paths[0]);
  const options: TypeScript.CompilerOptions = {
    ...config.options,
    allowJs: true,
    noLib: true,
    lib: undefined,
    // Without the first, `null` would vanish from every type. Without the second, the order of a union would vary.
    strictNullChecks: true,
    stableTypeOrdering: true,
  };
  const ambient = config.fileNames.filter((file) => file.endsWith(".d.ts"));
  const standard = shippedFile("dist/standard-types.d.ts");
  const program = ts.createProgram([standard, ...paths, ...ambient], options);
  return { ts, program, checker: program.getTypeChecker() };
}

/** The nearest tsconfig, or the one among its references that takes the file in. */
function configOf(
  ts: Compiler,
  path: string,
): Pick<TypeScript.ParsedCommandLine, "options" | "fileNames"> {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => undefined };
  const read = (file: string): TypeScript.ParsedCommandLine | undefined =>
    ts.getParsedCommandLineOfConfigFile(file, undefined, host);
  const found = ts.findConfigFile(dirname(path), (candidate) => ts.sys.fileExists(candidate));
  const nearest = found === undefined ? undefined : read(found);
  const owner = nearest?.projectReferences
    ?.flatMap((reference) => read(ts.resolveProjectReferencePath(reference)) ?? [])
    .find(({ fileNames }) => fileNames.some((name) => resolve(name) === path));
  return owner ?? nearest ?? { options: {}, fileNames: [] };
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
