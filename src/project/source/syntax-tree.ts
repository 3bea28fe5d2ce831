import { parse, type ParserPlugin } from "@babel/parser";
import type { Function as FunctionNode, Node, Program } from "@babel/types";
import { keepingRecent } from "../../syntax/recent.js";

/** A tree takes some fifty times the room of its text. */
const LONGEST_KEPT = 20_000;
const recentTreeOf = keepingRecent(200, treeOf);

/** A TypeScript file's tree, or undefined where it cannot be read. Many checks share it, so none may change it. */
export function parseTypeScript(text: string, ...more: ParserPlugin[]): Program | undefined {
  return more.length === 0 && text.length <= LONGEST_KEPT ? recentTreeOf(text) : treeOf(text, more);
}

function treeOf(text: string, more: readonly ParserPlugin[] = []): Program | undefined {
  try {
    return parse(text, {
      sourceType: "module",
      plugins: ["typescript", "decorators", ...more],
      errorRecovery: true,
    }).program;
  } catch {
    return undefined;
  }
}

/** The node and all below it, without comments. */
export function nodesIn(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const value of Object.values(node)) {
    if (isNode(value)) children.push(value);
    else if (Array.isArray(value)) for (const item of value) if (isNode(item)) children.push(item);
  }
  return children;
}

export function isFunction(node: Node): node is FunctionNode {
  return /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/.test(
    node.type,
  );
}

/** The only nodes of TypeScript's own that stand in an expression, and hold code. */
export function isCast({ type }: Node): boolean {
  return /^TS(TypeAssertion|(As|Satisfies|NonNull|Instantiation)Expression)$/.test(type);
}

function isNode(value: unknown): value is Node {
  if (typeof value !== "object" || value === null || !("type" in value)) return false;
  return typeof value.type === "string" && !value.type.startsWith("Comment");
}

/** The name of a property, or of an imported or exported binding, quoted or not. */
export function nameOf(key: Node): string | undefined {
  if (key.type === "Identifier") return key.name;
  return key.type === "StringLiteral" ? key.value : undefined;
}

/** A node's text from its doc comment to `end`, as it would stand at the left margin. */
export function textOf(text: string, node: Node, end = node.end ?? 0): string {
  const comment = node.leadingComments?.at(-1);
  const start = (comment?.value.startsWith("*") ? comment.start : node.start) ?? 0;
  const margin = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", start) + 1))?.[0] ?? "";
  return text.slice(start, end).replaceAll("\r\n", "\n").replaceAll(`\n${margin}`, "\n").trimEnd();
}

/** Whether a parameter may have this name. */
export function isIdentifier(name: string): boolean {
  try {
    return (
      /^\w+$/.test(name) && parse(`let ${name};`, { sourceType: "module" }).errors?.length === 0
    );
  } catch {
    return false;
  }
}
