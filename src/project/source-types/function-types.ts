// `readFunctionTypes`: what one of the project's functions takes and gives, as schemas.
import { relative, resolve, sep } from "node:path";
import type * as TypeScript from "typescript";
import { readJsonSchema } from "../../schema/json-schema/read.js";
import { UNREADABLE } from "../../schema/malli/registry.js";
import type { RefSchema, Schema } from "../../schema/schema.js";
import { readJson } from "../../syntax/json/read.js";
import { Refusal } from "../../system/refusal.js";
import { describeType, mayBeUndefined } from "./describe-type.js";
import { UnusableSource, type Description } from "./description.js";
import { exportsOf, programOf, type TypedProgram } from "./program.js";

export interface FunctionTypes {
  /** A destructured parameter has no name. */
  readonly parameters: readonly (ReadType & { readonly name?: string; readonly isRest: boolean })[];
  /** Awaited. Of `void`, it is `nil` and optional. */
  readonly result: ReadType;
  readonly isAsync: boolean;
  /** The function's own JSDoc, or "". */
  readonly doc: string;
}

export interface ReadType {
  /** A type that the project exports is a `ref` with an `origin`, at the top or within: `Task[]`. */
  readonly schema: Schema;
  /** Whether it may be `undefined`, which the schema leaves out. */
  readonly optional: boolean;
  /** As TypeScript prints it. */
  readonly text: string;
  /** What JSON cannot hold, each as "path: what". A client or a callback shows here. */
  readonly notCarried: readonly string[];
}

/** `file` is relative to the root. It takes a second or more, and runs none of the project's code. */
export function readFunctionTypes(root: string, file: string, name: string): FunctionTypes {
  const path = resolve(root, file);
  const program = programOf(path);
  const { ts, checker } = program;
  const symbol = exportsOf(program, path).get(name);
  const [signature, overload] = symbol ? checker.getTypeOfSymbol(symbol).getCallSignatures() : [];
  if (!symbol || !signature) {
    throw new Refusal("unknown-name", `${file} exports no function named ${name}.`);
  }
  if (overload) throw new Refusal("usage", `${name} has overloads, so it has no one contract.`);
  const read = readerOf(program, root);
  const returned = signature.getReturnType();
  const awaited = checker.getAwaitedType(returned) ?? returned;
  const parameters = signature.parameters.map((parameter) => {
    const declared = parameter.valueDeclaration as TypeScript.ParameterDeclaration;
    const type = read(checker.getTypeOfSymbol(parameter));
    return {
      ...type,
      ...(ts.isIdentifier(declared.name) && { name: declared.name.text }),
      optional: type.optional || checker.isOptionalParameter(declared),
      isRest: declared.dotDotDotToken !== undefined,
    };
  });
  const doc = ts.displayPartsToString(symbol.getDocumentationComment(checker));
  return { parameters, result: read(awaited), isAsync: awaited !== returned, doc };
}

function readerOf(program: TypedProgram, root: string): (type: TypeScript.Type) => ReadType {
  const names = new Map<string, RefSchema>();
  const named = new Map<TypeScript.Type, string>();
  const schemaOf = ({ schema }: Description): Schema => {
    const form = readJson({ file: "type.json", text: JSON.stringify(schema) }).root;
    return form ? readJsonSchema(form, { names, report: () => undefined }) : UNREADABLE;
  };
  for (const { type, file, name } of exportedTypes(program, root)) {
    if (named.has(type) || names.has(name)) continue;
    let target: Schema | undefined;
    const resolve = (): Schema => (target ??= schemaOf(describeType(program, type)));
    names.set(name, { kind: "ref", name, resolve, origin: { file, name, isValidator: false } });
    named.set(type, name);
  }
  // What a query gives has no name, though the project may export that very type.
  const twinOf = (type: TypeScript.Type): string | undefined => {
    const { ts, checker } = program;
    const keysOf = (it: TypeScript.Type): string =>
      it
        .getProperties()
        .map(({ name }) => name)
        .sort()
        .join();
    const isRow =
      type.flags & ts.TypeFlags.Object &&
      !checker.isArrayLikeType(type) &&
      type.getProperties().length > 1;
    const isTwin = (it: TypeScript.Type): boolean =>
      keysOf(it) === keysOf(type) &&
      checker.isTypeAssignableTo(it, type) &&
      checker.isTypeAssignableTo(type, it);
    return isRow ? [...named].find(([it]) => isTwin(it))?.[1] : undefined;
  };
  return (type) => {
    const about = {
      optional: mayBeUndefined(program, type),
      text: program.checker.typeToString(type),
    };
    try {
      const { notCarried } = describeType(program, type);
      const schema = schemaOf(describeType(program, type, (it) => named.get(it) ?? twinOf(it)));
      return { ...about, schema, notCarried };
    } catch (error) {
      if (!(error instanceof UnusableSource)) throw error;
      return { ...about, schema: { kind: "any" }, notCarried: [error.message] };
    }
  };
}

/** Not `type Id = string`, which would claim every string. */
function* exportedTypes(
  program: TypedProgram,
  root: string,
): Iterable<{ type: TypeScript.Type; file: string; name: string }> {
  const { ts, checker } = program;
  for (const { fileName, isDeclarationFile } of program.program.getSourceFiles()) {
    if (isDeclarationFile || fileName.includes("/node_modules/")) continue;
    for (const [name, symbol] of exportsOf(program, fileName)) {
      const [declaration] = symbol.declarations ?? [];
      const isGeneric =
        declaration && "typeParameters" in declaration && declaration.typeParameters;
      if (!(symbol.flags & ts.SymbolFlags.Type) || isGeneric || name === "default") continue;
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      const isOwn =
        type.flags & ts.TypeFlags.StructuredType && !(type.flags & ts.TypeFlags.Boolean);
      if (isOwn) yield { type, file: relative(root, fileName).replaceAll(sep, "/"), name };
    }
  }
}
