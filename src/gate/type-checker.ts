// A program of its own, which stays up between cells: a warm check takes a twentieth of a cold one.
// It runs the project's own TypeScript, and answers each request on its channel.
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import type * as TypeScript from "typescript";

export interface TypeRequest {
  /** The folder of the project's typescript package. */
  readonly compiler: string;
  readonly folder: string;
  /** The files whose errors count. The first one picks the tsconfig. */
  readonly judged: readonly [string, ...string[]];
  /** Files to take as they are given here. */
  readonly overlay: Readonly<Record<string, string>>;
}

type Compiler = typeof TypeScript;

const parsed = new Map<string, TypeScript.SourceFile>();

process.on("message", (request: TypeRequest) => process.send?.(errorsIn(request)));
process.on("disconnect", () => process.exit());

function errorsIn({ compiler, folder, judged, overlay }: TypeRequest): string {
  const ts = createRequire(import.meta.url)(compiler) as Compiler;
  const config = configOf(ts, judged[0]);
  const compilerOptions = { ...config.options, noEmit: true, composite: false, incremental: false };
  const host = hostFor(ts, compilerOptions, new Map(Object.entries(overlay)));
  const ambient = config.fileNames.filter((file) => file.endsWith(".d.ts"));
  const program = ts.createProgram([...judged, ...ambient], compilerOptions, host);
  const diagnostics = judged
    .flatMap((path) => program.getSourceFile(path) ?? [])
    .flatMap((file) => [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ]);
  return ts.formatDiagnostics(diagnostics, {
    getCurrentDirectory: () => folder,
    getCanonicalFileName: (file) => file,
    getNewLine: () => "\n",
  });
}

/** The nearest tsconfig, or the one among its references that takes the file in. */
function configOf(
  ts: Compiler,
  file: string,
): Pick<TypeScript.ParsedCommandLine, "options" | "fileNames"> {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => undefined };
  const read = (path: string): TypeScript.ParsedCommandLine | undefined =>
    ts.getParsedCommandLineOfConfigFile(path, undefined, host);
  const path = ts.findConfigFile(dirname(file), (candidate) => ts.sys.fileExists(candidate));
  const nearest = path === undefined ? undefined : read(path);
  const referenced = (nearest?.projectReferences ?? []).flatMap(
    (reference) => read(ts.resolveProjectReferencePath(reference)) ?? [],
  );
  const owner = referenced.find(({ fileNames }) =>
    fileNames.some((name) => resolve(name) === file),
  );
  return owner ?? nearest ?? { options: defaultsOf(ts), fileNames: [] };
}

function defaultsOf(ts: Compiler): TypeScript.CompilerOptions {
  const written = {
    strict: true,
    noImplicitAny: false,
    skipLibCheck: true,
    target: "es2022",
    module: "esnext",
    moduleResolution: "bundler",
    types: ["*"],
  };
  return ts.convertCompilerOptionsFromJson(written, ".").options;
}

function hostFor(
  ts: Compiler,
  compilerOptions: TypeScript.CompilerOptions,
  overlay: ReadonlyMap<string, string>,
): TypeScript.CompilerHost {
  const readFile = (path: string): string | undefined =>
    overlay.get(resolve(path)) ?? ts.sys.readFile(path);
  return {
    ...ts.createCompilerHost(compilerOptions),
    readFile,
    fileExists: (path) => overlay.has(resolve(path)) || ts.sys.fileExists(path),
    getSourceFile(path, version) {
      const text = readFile(path);
      if (text === undefined) return undefined;
      if (parsed.get(path)?.text !== text)
        parsed.set(path, ts.createSourceFile(path, text, version));
      return parsed.get(path);
    },
  };
}
