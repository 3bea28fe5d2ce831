// The project's code as a rename sees it, and the few questions that each kind of rename asks of it.
import type { Expression, Node, SourceFile } from "typescript";
import type { ProjectCell } from "../../project/cells.js";
import type { TypedProgram } from "../../project/source-types/program.js";
import type { Span } from "../../syntax/source.js";
import type { Edit } from "../edits/forms.js";
import type { Leftover } from "./leftovers.js";

export interface Code extends TypedProgram {
  /** The files that people wrote, and that may have to do with the name. */
  readonly trees: readonly SourceFile[];
  /** Those whose contract files change. */
  readonly cells: readonly ProjectCell[];
  readonly treeOf: (file: string) => SourceFile | undefined;
  readonly fileOf: (node: Node) => string;
  readonly spanOf: (node: Node) => Span;
  /** In the code or the test of one of those cells. */
  readonly isOwn: (node: Node) => boolean;
  readonly isTest: (node: Node) => boolean;
  /** In a file that may handle a whole run's data: it imports the library, or is a workflow's test. */
  readonly runsWorkflow: (node: Node) => boolean;
  /** False in packages, generated files and resources, whose shapes are not the manifest's to change. */
  readonly isEditable: (node: Node) => boolean;
}

/** The declarations in the generated types that the rename changes. */
export interface Differences {
  /** Properties that get the new name. */
  readonly keys: Node[];
  /** Properties that have the old name as a value. */
  readonly values: Node[];
  /** Exported types, each with its new name. */
  readonly types: Map<Node, string>;
}

export interface Changes {
  readonly edits: Edit[];
  readonly leftovers: Leftover[];
}

export function nodesOf({ ts }: Code, trees: readonly Node[]): Node[] {
  const nodes = [...trees];
  for (const node of nodes) ts.forEachChild(node, (part) => void nodes.push(part));
  return nodes;
}

/** The two sides of `a === b`, `assert.deepEqual(a, b)` or `expect(a).toEqual(b)`. */
export function comparedIn({ ts }: Code, node: Node): [Expression, Expression] | undefined {
  if (ts.isCaseClause(node)) return [node.parent.parent.expression, node.expression];
  if (ts.isBinaryExpression(node))
    return /^[=!]==?$/.test(node.operatorToken.getText()) ? [node.left, node.right] : undefined;
  if (!ts.isCallExpression(node)) return undefined;
  const callee = node.expression;
  const method = ts.isPropertyAccessExpression(callee) ? callee.name.text : callee.getText();
  let head: Expression = callee;
  while (ts.isPropertyAccessExpression(head)) head = head.expression;
  const [first, second] = node.arguments;
  if (ts.isCallExpression(head) && /^expect\b/.test(head.expression.getText()))
    return head.arguments[0] && first && [head.arguments[0], first];
  return /equal|^like$|^is$|^hasOwn$/i.test(method) && first && second
    ? [first, second]
    : undefined;
}

/** The text between a string's quotes. */
export function insideQuotes({ source, start, end }: Span): Span {
  return { source, start: start + 1, end: end - 1 };
}
