// What a file uses that it does not declare: globals, and the members of the modules that it imports.
import type { Node, Program } from "@babel/types";
import { childrenOf, isCast, isFunction, nameOf } from "./syntax-tree.js";

export interface OutsideName {
  /** As far as it is spelt out, such as "Math.random". For a module: its name, without `node:`, and the member. */
  readonly name: string;
  /** The specifier, where it comes from a module. */
  readonly module?: string;
  readonly line: number;
}

type Origin = Omit<OutsideName, "line">;

/** Types are left out, and so are `new Date(value)` and `instanceof`, which only use a class as a kind of value. */
export function outsideNamesIn(program: Program): OutsideName[] {
  const found: OutsideName[] = [];
  const imported = importedBy(program);
  const visit = (node: Node, above: readonly Node[], declared: ReadonlySet<string>): void => {
    if (isType(node) || node.type === "ImportDeclaration") return;
    const own = declaredBy(node);
    const names = own.length > 0 ? new Set([...declared, ...own]) : declared;
    const origin = originOf(node, above[0], names, imported);
    for (const name of origin ? usesOf(origin.name, node, above) : []) {
      found.push({ ...origin, name, line: node.loc?.start.line ?? 0 });
    }
    if (origin && node.type === "CallExpression") return;
    for (const child of childrenOf(node)) visit(child, [node, ...above], names);
  };
  visit(program, [], new Set());
  return found.sort((one, other) => one.line - other.line);
}

function originOf(
  node: Node,
  parent: Node | undefined,
  declared: ReadonlySet<string>,
  imported: ReadonlyMap<string, Origin>,
): Origin | undefined {
  if (node.type === "MetaProperty" && node.meta.name === "import") return { name: "import.meta" };
  if (
    node.type === "CallExpression" &&
    (node.callee.type === "Import" || nameOf(node.callee) === "require")
  ) {
    const [specifier] = node.arguments;
    return specifier?.type === "StringLiteral"
      ? moduleOrigin(specifier.value)
      : { name: "require" };
  }
  if (node.type !== "Identifier" || !parent || declared.has(node.name)) return undefined;
  const isLabel =
    ("property" in parent && parent.property === node) || ("key" in parent && parent.key === node);
  if (isLabel && !("computed" in parent && parent.computed)) return undefined;
  return imported.get(node.name) ?? { name: node.name };
}

/** The name with the members that are taken from it, by dots or by a pattern. */
function usesOf(name: string, node: Node, [parent, ...above]: readonly Node[]): string[] {
  if (!parent) return [name];
  if (isCast(parent) || parent.type === "AwaitExpression") return usesOf(name, parent, above);
  if (
    (parent.type === "MemberExpression" || parent.type === "OptionalMemberExpression") &&
    parent.object === node
  ) {
    const member = memberOf(parent.property, parent.computed);
    // `Math[method]` picks among roundings.
    if (member === undefined) return name === "Math" ? [] : [name];
    return usesOf(`${name}.${member}`, parent, above);
  }
  if (
    parent.type === "VariableDeclarator" &&
    parent.init === node &&
    parent.id.type === "ObjectPattern"
  ) {
    return parent.id.properties.map((property) => {
      const member =
        property.type === "ObjectProperty" ? memberOf(property.key, property.computed) : undefined;
      return member === undefined ? name : `${name}.${member}`;
    });
  }
  // As in `Math.max.apply(Math, list)`.
  if (
    name === "Math" &&
    parent.type === "CallExpression" &&
    parent.callee.type === "MemberExpression" &&
    /^(apply|call|bind)$/.test(nameOf(parent.callee.property) ?? "")
  )
    return [];
  if (parent.type === "BinaryExpression" && parent.operator === "instanceof") return [];
  const isGivenValue =
    parent.type === "NewExpression" && parent.callee === node && parent.arguments.length > 0;
  return isGivenValue && /(^|\.)Date$/.test(name) ? [] : [name];
}

function memberOf(key: Node, isComputed: boolean): string | undefined {
  return isComputed && key.type !== "StringLiteral" ? undefined : nameOf(key);
}

function importedBy({ body }: Program): Map<string, Origin> {
  const entries = body.flatMap((statement) => {
    if (statement.type !== "ImportDeclaration") return [];
    return statement.specifiers.map((specifier) => {
      const member = specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : undefined;
      return [specifier.local.name, moduleOrigin(statement.source.value, member)] as const;
    });
  });
  return new Map(entries);
}

function moduleOrigin(module: string, member?: string): Origin {
  const name = module.replace(/^node:/, "").replaceAll(".", "_");
  return {
    module,
    name: member === undefined || member === "default" ? name : `${name}.${member}`,
  };
}

/** The names that are in scope within this node. A `var` is taken for its block's. */
export function declaredBy(node: Node): string[] {
  if (isFunction(node))
    return [...("id" in node && node.id ? [node.id] : []), ...node.params].flatMap(boundBy);
  if (node.type === "CatchClause") return node.param ? boundBy(node.param) : [];
  return childrenOf(node).flatMap((child) => {
    const statement =
      (child.type.startsWith("Export") && "declaration" in child && child.declaration) || child;
    if ("declare" in statement && statement.declare) return [];
    if (statement.type === "VariableDeclaration")
      return statement.declarations.flatMap(({ id }) => boundBy(id));
    const isDeclaration = /^(Function|Class|TSEnum)Declaration$/.test(statement.type);
    return isDeclaration && "id" in statement && statement.id ? boundBy(statement.id) : [];
  });
}

export function boundBy(pattern: Node): string[] {
  if (pattern.type === "Identifier") return [pattern.name];
  if (pattern.type === "AssignmentPattern") return boundBy(pattern.left);
  if (pattern.type === "ObjectProperty") return boundBy(pattern.value);
  return isType(pattern) ? [] : childrenOf(pattern).flatMap(boundBy);
}

export function isType(node: Node): boolean {
  if ("declare" in node && node.declare) return true;
  return (
    node.type.startsWith("TS") &&
    !isCast(node) &&
    !/^TS(ParameterProperty|Enum|Module)/.test(node.type)
  );
}
