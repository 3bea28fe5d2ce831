import type { ClassDeclaration, Node, Statement, VariableDeclaration } from "@babel/types";
import { indent } from "../../syntax/words.js";
import { textOf } from "./syntax-tree.js";

/** Where a type is not written down, this much of the value stands in for it. */
const LONGEST_VALUE = 12;

/** A top-level statement as its callers need it: doc comment and types, without the bodies. */
export function signatureOf(text: string, statement: Statement): string {
  const declaration = declarationIn(statement);
  const upTo = (body: Node): string => textOf(text, statement, body.start ?? 0);
  switch (declaration.type) {
    case "FunctionDeclaration":
      if (declaration.returnType) return `${upTo(declaration.body)};`;
      break;
    case "ClassDeclaration":
      return `${upTo(declaration.body)} {\n${indent(membersOf(text, declaration))}\n}`;
    case "VariableDeclaration": {
      const hidden = valueThatTypesMakeNeedless(declaration);
      if (hidden) return `${upTo(hidden)} …;`;
      break;
    }
    default:
      return textOf(text, statement);
  }
  return shortened(textOf(text, statement), LONGEST_VALUE);
}

/** What `export` stands before, or the statement itself. */
export function declarationIn(statement: Statement): Node {
  const isExport =
    statement.type === "ExportNamedDeclaration" || statement.type === "ExportDefaultDeclaration";
  return (isExport ? statement.declaration : undefined) ?? statement;
}

export function shortened(text: string, mostLines: number): string {
  const lines = text.split("\n");
  if (lines.length <= mostLines) return text;
  return [...lines.slice(0, mostLines - 1), "  // …", lines.at(-1)].join("\n");
}

function valueThatTypesMakeNeedless({ declarations }: VariableDeclaration): Node | undefined {
  const [only] = declarations;
  if (!only?.init || declarations.length > 1) return undefined;
  const { id, init } = only;
  if (init.type === "ArrowFunctionExpression" && init.returnType) return init.body;
  const isShort = init.loc?.start.line === init.loc?.end.line;
  return id.type === "Identifier" && id.typeAnnotation && !isShort ? init : undefined;
}

function membersOf(text: string, { body }: ClassDeclaration): string {
  return body.body
    .flatMap((member) => {
      if (member.type !== "ClassMethod" && member.type !== "ClassProperty") return [];
      if (member.accessibility === "private") return [];
      if (member.type === "ClassProperty") return textOf(text, member);
      return `${textOf(text, member, member.body.start ?? 0)};`;
    })
    .join("\n");
}
