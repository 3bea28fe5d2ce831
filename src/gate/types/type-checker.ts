// A program of its own, which stays up between cells: a warm check takes a twentieth of a cold one.
// It runs the project's own TypeScript, up to version 6, and answers each request on its channel.
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import type * as TypeScript from "typescript";
import {
  ambientAmong,
  BLANK,
  CHECKING_OPTIONS,
  DEFAULT_OPTIONS,
  NOT_SEPARABLE,
  type TypeRequest,
} from "./request.js";

type Compiler = typeof TypeScript;
type Config = Pick<
  TypeScript.ParsedCommandLine,
  "options" | "fileNames" | "projectReferences" | "errors"
>;

/** That a tsconfig takes in no file, as before the first cell is written. */
const NO_INPUTS = [18002, 18003];
/** That a file lies outside `rootDir`, which matters only to the output. */
const OUTSIDE_ROOT = 6059;

/** The types of the language and of Node, four fifths of which are comments. No error is ever placed in them. */
const STANDARD_TYPES = /\/node_modules\/(typescript\/lib|@types\/node)\/.*\.d\.ts$/;
const DOC_COMMENT = /^[ \t]*\/\*\*[^]*?\*\//gm;

const parsed = new Map<string, { file: TypeScript.SourceFile; stamp?: string }>();

process.on("message", (request: TypeRequest) => {
  const errors = errorsIn(request);
  if (!request.isWarmUp) process.send?.(errors);
});
process.on("disconnect", () => process.exit());

function errorsIn(request: TypeRequest): string {
  const { compiler, folder, tsconfig, judged, overlay } = request;
  const ts = createRequire(import.meta.url)(compiler) as Compiler;
  const { fileNames, projectReferences, errors, ...config } = configOf(ts, tsconfig);
  const options = { ...config.options, ...CHECKING_OPTIONS };
  const blank = join(folder, BLANK);
  const host = hostFor(ts, options, new Map([...Object.entries(overlay), [blank, "export {};"]]));
  const programOf = (roots: readonly string[]): TypeScript.Program => {
    const rootNames = [...roots, ...ambientAmong(fileNames, request)];
    return ts.createProgram({ rootNames, options, projectReferences, host });
  };
  const program = programOf(judged);
  if (request.isJoint) {
    const common = programOf([blank]);
    const added = program.getSourceFiles().filter((file) => !common.getSourceFile(file.fileName));
    if (added.some((file) => bearsOnOthers(ts, file))) return NOT_SEPARABLE;
  }
  const diagnostics = judged
    .flatMap((path) => program.getSourceFile(path) ?? [])
    .flatMap((file) => [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ]);
  return ts.formatDiagnostics(
    [...errors, ...diagnostics].filter(({ code }) => ![...NO_INPUTS, OUTSIDE_ROOT].includes(code)),
    {
      getCurrentDirectory: () => folder,
      getCanonicalFileName: (file) => file,
      getNewLine: () => "\n",
    },
  );
}

/** Whether it declares anything that a file can use without importing it. */
function bearsOnOthers(ts: Compiler, file: TypeScript.SourceFile): boolean {
  if (!ts.isExternalModule(file)) return !file.fileName.endsWith(".json");
  return file.statements.some(
    (node) =>
      ts.isNamespaceExportDeclaration(node) ||
      (ts.isModuleDeclaration(node) &&
        (ts.isStringLiteral(node.name) || node.name.text === "global")),
  );
}

function configOf(ts: Compiler, tsconfig: string | undefined): Config {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => undefined };
  const read = tsconfig && ts.getParsedCommandLineOfConfigFile(tsconfig, undefined, host);
  if (read) return read;
  const { options } = ts.convertCompilerOptionsFromJson(DEFAULT_OPTIONS, ".");
  // Before version 6, all of @types is taken in only where `types` is left out.
  if (parseInt(ts.version) < 6) delete options.types;
  return { options, fileNames: [], errors: [] };
}

function hostFor(
  ts: Compiler,
  options: TypeScript.CompilerOptions,
  overlay: ReadonlyMap<string, string>,
): TypeScript.CompilerHost & { useSourceOfProjectReferenceRedirect(): boolean } {
  const readFile = (path: string): string | undefined =>
    overlay.get(resolve(path)) ?? ts.sys.readFile(path);
  return {
    ...ts.createCompilerHost(options),
    // As in an editor, a referenced project need not have been built.
    useSourceOfProjectReferenceRedirect: () => true,
    readFile,
    fileExists: (path) => overlay.has(resolve(path)) || ts.sys.fileExists(path),
    // As `tsc` does, from version 5.3 on. Most of a package's types are comments.
    jsDocParsingMode: (ts as Partial<Compiler>).JSDocParsingMode?.ParseForTypeErrors,
    getSourceFile(path, version) {
      // Two tsconfigs may read one file in two ways.
      const how =
        typeof version === "object"
          ? [version.languageVersion, version.impliedNodeFormat]
          : [version];
      const key = [...how, path].join();
      const known = parsed.get(key);
      const stamp = stampOfInstalled(path);
      if (stamp !== undefined && stamp === known?.stamp) return known.file;
      const whole = readFile(path);
      if (whole === undefined) return undefined;
      const text = STANDARD_TYPES.test(path) ? whole.replace(DOC_COMMENT, "") : whole;
      const file =
        known?.file.text === text ? known.file : ts.createSourceFile(path, text, version);
      parsed.set(key, { file, stamp });
      return file;
    },
  };
}

/** Packages hold megabytes of types, which are read again only once they were written to. */
function stampOfInstalled(path: string): string | undefined {
  const stats = path.includes("/node_modules/")
    ? statSync(path, { throwIfNoEntry: false })
    : undefined;
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}
