// A TypeScript file as its top-level statements, and which of them each one needs.
import type {
  Function as FunctionNode,
  ImportDeclaration,
  Node,
  Program,
  Statement,
} from "@babel/types";
import { DEFAULT_EXPORT } from "../../manifest/read-impl.js";
import { keepingRecent } from "../../syntax/recent.js";
import { boundBy, declaredBy, isType } from "./outside-names.js";
import { childrenOf, isCast, isFunction, nameOf, parseTypeScript } from "./syntax-tree.js";

/** A declaration, or a statement that is there for its effect. */
export interface Part {
  readonly node: Statement;
  /** What it declares. A default export that has no name declares `default`. */
  readonly names: readonly string[];
  /** The names, of values and of types, that it takes from outside itself. */
  readonly mentions: ReadonlySet<string>;
}

export interface TopLevel {
  readonly text: string;
  readonly program: Program;
  readonly imports: readonly ImportDeclaration[];
  /** Everything but imports, and exports that declare nothing. */
  readonly parts: readonly Part[];
  /** For each export, its name within the file. One that is passed on from another file has none. */
  readonly exports: ReadonlyMap<string, string | undefined>;
}

/** Undefined where the text cannot be read. Each cell of a file asks for the same few texts, many times over. */
export const topLevelOf = keepingRecent(16, read);

function read(text: string): TopLevel | undefined {
  const program = parseTypeScript(text);
  if (!program) return undefined;
  const imports = program.body.filter((node) => node.type === "ImportDeclaration");
  const parts = program.body
    .filter((node) => !/^(ImportDeclaration|EmptyStatement)$/.test(node.type) && !onlyExports(node))
    .map((node) => ({ node, names: namesOf(node), mentions: mentionsIn(node) }));
  const declared = new Set(parts.flatMap(({ names }) => names));
  const exports = program.body
    .flatMap(exportsBy)
    .map(([name, local]) => [name, declared.has(local ?? "") ? local : undefined] as const);
  return { text, program, imports, parts, exports: new Map(exports) };
}

/** As `export { a }`, `export default a` and `export * from "b"` do. */
export function onlyExports(node: Statement): boolean {
  if (node.type === "ExportDefaultDeclaration") return node.declaration.type === "Identifier";
  return node.type.startsWith("Export") && !("declaration" in node && node.declaration);
}

export function exportsBy(node: Statement): [name: string, local: string | undefined][] {
  if (node.type === "ExportDefaultDeclaration")
    return [[DEFAULT_EXPORT, onlyExports(node) ? nameOf(node.declaration) : namesOf(node)[0]]];
  if (node.type !== "ExportNamedDeclaration") return [];
  if (node.declaration) return namesOf(node).map((name) => [name, name]);
  return node.specifiers.map((specifier) => [
    nameOf(specifier.exported) ?? "",
    specifier.type === "ExportSpecifier" && !node.source ? specifier.local.name : undefined,
  ]);
}

export function declarationOf(node: Statement): Node {
  return ("declaration" in node ? node.declaration : undefined) ?? node;
}

/** The function that a part declares under this name, where it is written out there. */
export function functionIn({ node }: Part, name: string): FunctionNode | undefined {
  const declaration = declarationOf(node);
  let value: Node | null | undefined =
    declaration.type === "VariableDeclaration"
      ? declaration.declarations.find(({ id }) => nameOf(id) === name)?.init
      : declaration;
  while (value && isCast(value) && "expression" in value) value = value.expression as Node;
  return value && isFunction(value) ? value : undefined;
}

/** The exports that are written out as functions. The head of each runs up to its body. */
export function exportedFunctionsOf({
  parts,
  exports,
}: TopLevel): { name: string; head: { start: number; end: number } }[] {
  return [...exports].flatMap(([name, local = ""]) =>
    parts
      .filter(({ names }) => names.includes(local))
      .flatMap((part) => {
        const body = functionIn(part, local)?.body;
        return body ? { name, head: { start: part.node.start ?? 0, end: body.start ?? 0 } } : [];
      }),
  );
}

/**
 * These parts and all that they need, in the file's order. What is declared under a name in
 * `except` is not followed. A statement such as `rates.set(…)` goes with the variable that it names.
 */
export function partsNeededBy(
  { parts }: TopLevel,
  roots: readonly Part[],
  except: readonly string[] = [],
): Part[] {
  const byName = new Map<string, Part[]>();
  const file = (name: string, part: Part): void => {
    const known = byName.get(name);
    if (known) known.push(part);
    else byName.set(name, [part]);
  };
  const variables = new Set<string>();
  for (const part of parts) {
    for (const name of part.names) {
      file(name, part);
      if (mayChange(part, name)) variables.add(name);
    }
  }
  const ofRoots = new Set(roots.flatMap(({ names }) => names));
  for (const part of parts.filter(({ names }) => names.length === 0)) {
    // One that uses the root itself, as a route does, is its caller.
    if ([...part.mentions].some((name) => ofRoots.has(name))) continue;
    for (const name of part.mentions) if (variables.has(name)) file(name, part);
  }
  for (const name of except) byName.delete(name);
  const needed = new Set(roots);
  for (const { mentions } of needed) {
    for (const name of mentions) for (const part of byName.get(name) ?? []) needed.add(part);
  }
  return parts.filter((part) => needed.has(part));
}

/** True for a variable, unless it is a function or a constant such as 8080. */
function mayChange(part: Part, name: string): boolean {
  const node = declarationOf(part.node);
  if (node.type !== "VariableDeclaration" || functionIn(part, name)) return false;
  const value = node.declarations.find(({ id }) => nameOf(id) === name)?.init;
  return node.kind !== "const" || !value?.type.endsWith("Literal");
}

export function mentionsOf(parts: readonly Part[]): Set<string> {
  return new Set(parts.flatMap(({ mentions }) => [...mentions]));
}

export function writtenIn({ text }: TopLevel, { start, end }: Pick<Node, "start" | "end">): string {
  return text.slice(start ?? 0, end ?? 0).replaceAll("\r\n", "\n");
}

/** An import with only the names that are wanted. Empty where it has names, and none is. */
export function importOnly(
  file: TopLevel,
  node: ImportDeclaration,
  isWanted: (local: string) => boolean,
): string {
  const kept = node.specifiers.filter(({ local }) => isWanted(local.name));
  if (kept.length === node.specifiers.length) return writtenIn(file, node);
  if (kept.length === 0) return "";
  const texts = (inBraces: boolean): string[] =>
    kept
      .filter(({ type }) => (type === "ImportSpecifier") === inBraces)
      .map((specifier) => writtenIn(file, specifier));
  const braces = texts(true).length > 0 ? [`{ ${texts(true).join(", ")} }`] : [];
  const from = writtenIn(file, { start: node.source.start, end: node.end });
  const kind = node.importKind === "type" ? "type " : "";
  return `import ${kind}${[...texts(false), ...braces].join(", ")} from ${from}`;
}

function namesOf(statement: Statement): string[] {
  const node = declarationOf(statement);
  if (node.type === "VariableDeclaration")
    return node.declarations.flatMap(({ id }) => boundBy(id));
  const name = "id" in node && node.id && !/Expression$/.test(node.type) && nameOf(node.id);
  if (name) return [name];
  return statement.type === "ExportDefaultDeclaration" ? [DEFAULT_EXPORT] : [];
}

/** Of what a part mentions, the names that it needs when it runs. */
export function valuesMentionedIn({ node }: Part): Set<string> {
  return mentionsIn(node, isType);
}

function mentionsIn(statement: Statement, isLeftOut?: (node: Node) => boolean): Set<string> {
  const found = new Set<string>();
  const visit = (node: Node, parent: Node, inner: ReadonlySet<string>): void => {
    if (isLeftOut?.(node)) return;
    if (node.type === "Identifier" && !isLabel(node, parent)) {
      const namesType = /^TS(TypeReference|ExpressionWithTypeArguments)$/.test(parent.type);
      if (namesType || !inner.has(node.name)) found.add(node.name);
    }
    const own = node.type.startsWith("Export") ? [] : declaredBy(node);
    const names = own.length > 0 ? new Set([...inner, ...own]) : inner;
    for (const child of childrenOf(node)) visit(child, node, names);
  };
  visit(statement, statement, new Set());
  return found;
}

/** A property's name, or a parameter's in a type, which stands for nothing outside. */
function isLabel(node: Node, parent: Node): boolean {
  if ("computed" in parent && parent.computed) return false;
  if ("parameters" in parent || /^TSDeclare/.test(parent.type))
    return !("id" in parent && parent.id === node);
  return (
    ("property" in parent && parent.property === node) ||
    ("key" in parent && parent.key === node) ||
    (parent.type === "TSQualifiedName" && parent.right === node)
  );
}
