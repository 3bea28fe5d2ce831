// From each `$from` to what the committed file holds for it.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import type * as TypeScript from "typescript";
import * as z from "zod";
import type { StoredType } from "../../manifest/source-types.js";
import { parseReference, type Reference } from "../../schema/from.js";
import type { JsonObject } from "../../schema/value.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { leavesRepository } from "../../system/boundary.js";
import { fileIn } from "../../system/file-names.js";
import type { Program } from "../../system/processes/supervise.js";
import { readText } from "../../system/text-file.js";
import { foldersUpFrom } from "../toolchain.js";
import { versionOf } from "./changes.js";
import { describeType } from "./describe-type.js";
import { UnusableSource, type Description } from "./description.js";
import { foundationsOf, isInstalled, packageOf } from "./foundations.js";
import { exportsOf, programOf, resolveImport, type TypedProgram } from "./program.js";
import { askValidators, type ValidatorRequest } from "./validators/ask.js";
import { tidied } from "./validators/tidy.js";

/** What the compiler can tell of an export. */
interface Found extends Omit<StoredType, "schema" | "notCarried"> {
  readonly typed?: Description;
  readonly request?: ValidatorRequest;
}

/** By reference. A text says why there is no type. */
export async function readExports(
  given: string,
  references: readonly string[],
  shell: Pick<Program, "env" | "signal">,
): Promise<Map<string, StoredType | string>> {
  // The compiler gives real paths.
  const root = realpathSync(given);
  const programs = new Map<string, TypedProgram>();
  const parsed = new Map<string, TypeScript.SourceFile | undefined>();
  const programFor = (path: string): TypedProgram => {
    const program = programs.get(path) ?? programOf(path, parsed);
    programs.set(path, program);
    return program;
  };
  const found = references.map((text) => {
    const reference = parseReference(text);
    return orFault(() => (reference ? find(root, reference, programFor) : `${text} is no export.`));
  });
  const requests = found.flatMap((it) => (typeof it === "string" ? [] : (it.request ?? [])));
  const answers = await askValidators(requests, {
    cwd: root,
    env: shell.env,
    signal: shell.signal,
  });
  const types = found.map((it): StoredType | string => {
    if (typeof it === "string") return it;
    const { typed, request, files, packages, ...about } = it;
    const answer = request && answers[requests.indexOf(request)];
    if (answer && "fault" in answer) return answer.fault;
    const { schema = {}, notCarried = [] } =
      (answer ? tidied(JSON.parse(answer.json) as JsonObject, request.name, typed) : typed) ?? {};
    return { ...about, notCarried: [...notCarried], schema, files, packages };
  });
  return new Map(references.map((reference, at) => [reference, types[at] ?? ""]));
}

function find(
  root: string,
  { module, name, side }: Reference,
  programFor: (path: string) => TypedProgram,
): Found {
  const written = module.replaceAll("\\", "/");
  const isFile = /^\.|\.([cm]?[jt]s|[jt]sx)$/.test(written) && !written.startsWith("@");
  // It need not exist: it says from where packages are looked up, and under which settings.
  const importer = join(root, "index.ts");
  const path = isFile
    ? pathOf(root, written)
    : resolveImport(programFor(importer), module, importer);
  if (!path) {
    throw new UnusableSource(`${module} is no TypeScript file, and no package that is installed.`);
  }
  const program = programFor(path);
  const exports = exportsOf(program, path);
  const symbol = exports.get(name);
  if (!symbol) {
    const meant = nearMiss(name, exports.keys());
    const hint = meant ? `Did you mean ${meant}?` : "Export it, or correct the name.";
    throw new UnusableSource(`${module} exports no ${name}. ${hint}`);
  }
  const [broken] = program.program.getSyntacticDiagnostics(program.program.getSourceFile(path));
  if (broken) {
    const line = broken.file.getLineAndCharacterOfPosition(broken.start).line + 1;
    throw new UnusableSource(`${module} has a syntax error in line ${line}.`);
  }
  const validated = validatedType(program, symbol, side);
  const isValidator = validated !== undefined || !(symbol.flags & program.ts.SymbolFlags.Type);
  if (!isValidator && side === "input") {
    throw new UnusableSource(`${name} is a type, and only a validator has an input.`);
  }
  const file = fileIn(root, path);
  const { files, packages } = foundationsOf(program, root, { path, name, isValidator });
  const version = isInstalled(file) ? versionOf(root, packageOf(module)) : undefined;
  const about = {
    ...(!isInstalled(file) && { file }),
    package: isFile ? packageExporting(root, path, name, programFor) : module,
    isValidator,
    files,
    packages: version ? { ...packages, [packageOf(module)]: version } : packages,
  };
  if (!isValidator) return { ...about, typed: describeDeclared(program, symbol) };
  const typed = validated && orFault(() => describeType(program, validated));
  const code = isFile ? path : (resolveImport(program, module, importer, true) ?? path);
  const request = { path: code, name, side };
  return { ...about, typed: typeof typed === "string" ? undefined : typed, request };
}

function pathOf(root: string, file: string): string {
  if (leavesRepository(root)(file)) throw new UnusableSource(`${file} is outside the repository.`);
  const path = [file, file.replace(/js(x?)$/, "ts$1")]
    .map((it) => resolve(root, it))
    .find(existsSync);
  if (path) return path;
  throw new UnusableSource(`There is no file ${file}. Its path starts from the project's root.`);
}

/** What a Standard Schema takes or gives. Undefined for any other export. */
function validatedType(
  { ts, checker }: TypedProgram,
  symbol: TypeScript.Symbol,
  side: Reference["side"],
): TypeScript.Type | undefined {
  if (!(symbol.flags & (ts.SymbolFlags.Variable | ts.SymbolFlags.Property))) return undefined;
  return ["~standard", "types", side].reduce<TypeScript.Type | undefined>((type, key) => {
    const property = type && checker.getNonNullableType(type).getProperty(key);
    return property && checker.getTypeOfSymbol(property);
  }, checker.getTypeOfSymbol(symbol));
}

function describeDeclared(program: TypedProgram, symbol: TypeScript.Symbol): Description {
  const { ts, checker } = program;
  const [declaration] = symbol.declarations ?? [];
  if (declaration && "typeParameters" in declaration && declaration.typeParameters) {
    const example = `export type Mine = ${symbol.name}<string>`;
    throw new UnusableSource(`${symbol.name} is generic. Name one use of it: ${example}.`);
  }
  const described = describeType(program, checker.getDeclaredTypeOfSymbol(symbol));
  const written =
    declaration && ts.isTypeAliasDeclaration(declaration) && declaration.type.getText();
  const [, validator] =
    /^[\w.]*(?:infer|output|input)\w*<\s*typeof (\w+)\s*>$/i.exec(written || "") ?? [];
  if (!validator) return described;
  const note = `any bounds and formats of ${validator}, which you can name instead`;
  return { ...described, notCarried: [note, ...described.notCarried] };
}

const packageFile = z.object({
  name: z.string(),
  exports: z.record(z.string(), z.unknown()).catch({}),
});

/** How the project imports the name, where it lies in another package of the workspace. */
function packageExporting(
  root: string,
  path: string,
  name: string,
  programFor: (path: string) => TypedProgram,
): string | undefined {
  const homeOf = (folder: string): string | undefined =>
    foldersUpFrom(folder).find((it) => existsSync(join(it, "package.json")));
  const home = homeOf(dirname(path));
  if (home === undefined || home === homeOf(root)) return undefined;
  const about = packageFile.safeParse(parse(readText(join(home, "package.json")) ?? "")).data;
  if (!about) return undefined;
  const stem = fileIn(home, path).replace(/^src\/|\.\w+$/g, "");
  const entries = Object.keys(about.exports).filter((key) => key.startsWith("./"));
  const specifiers = ["", ...entries].map((it) => about.name + it.slice(1).replace("*", stem));
  return specifiers.find((specifier) => {
    const entry = resolveImport(programFor(path), specifier, join(root, "index.ts"));
    if (!entry) return false;
    const declared = exportsOf(programFor(entry), entry)
      .get(name)
      ?.declarations?.[0]?.getSourceFile();
    return declared && (declared.isDeclarationFile || resolve(declared.fileName) === path);
  });
}

function orFault<Result>(read: () => Result): Result | string {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnusableSource) return error.message;
    throw error;
  }
}
