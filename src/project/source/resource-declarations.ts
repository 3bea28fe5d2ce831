import { join } from "node:path";
import type { Node } from "@babel/types";
import type { Project } from "../project.js";
import { declarationsOf, readModule, type Module } from "./excerpts.js";
import { declarationIn } from "./signature.js";
import { isFunction, nameOf, nodesIn } from "./syntax-tree.js";

/** The members of one declaration, by the resource that each is for. */
export interface ResourceMembers {
  readonly module: Module;
  readonly name: string;
  readonly members: ReadonlyMap<string, Node>;
  /** False where a spread or an `extends` may bring in members that are not listed. */
  readonly complete: boolean;
}

/** What `interface Resources` lists, read without running the file. */
export function declaredResources({ root, settings }: Project): ResourceMembers | undefined {
  return membersOf(join(root, settings.paths.resources), "Resources");
}

/** What `const fakes` lists, read without running the file. */
export function declaredFakes({ root, settings }: Project): ResourceMembers | undefined {
  return membersOf(join(root, settings.paths.fakes), "fakes");
}

export function provides(declared: ResourceMembers | undefined, resource: string): boolean {
  return declared !== undefined && (declared.members.has(resource) || !declared.complete);
}

/** False only where the text shows that the fake comes at once: a linter minds a needless `await`. */
export function isAsyncFake(fakes: ResourceMembers | undefined, resource: string): boolean {
  const member = fakes?.members.get(resource);
  const maker = member?.type === "ObjectProperty" ? member.value : member;
  if (!maker || !isFunction(maker) || maker.async) return true;
  if (maker.returnType)
    return nodesIn(maker.returnType).some((node) => /^Promise/.test(nameOf(node) ?? ""));
  return maker.body.type !== "ObjectExpression";
}

function membersOf(path: string, name: string): ResourceMembers | undefined {
  const module = readModule(path);
  const [statement] = module ? declarationsOf(module, name) : [];
  if (!module || !statement) return undefined;
  const declaration = declarationIn(statement);
  const nodes = listIn(declaration);
  const members = new Map<string, Node>();
  for (const node of nodes ?? []) {
    const key = "key" in node ? nameOf(node.key) : undefined;
    if (key !== undefined) members.set(key, node);
  }
  const inherits = declaration.type === "TSInterfaceDeclaration" && !!declaration.extends?.length;
  return { module, name, members, complete: members.size === nodes?.length && !inherits };
}

function listIn(node: Node | null | undefined): readonly Node[] | undefined {
  switch (node?.type) {
    case "TSInterfaceDeclaration":
      return node.body.body;
    case "TSTypeAliasDeclaration":
      return listIn(node.typeAnnotation);
    case "TSTypeLiteral":
      return node.members;
    case "VariableDeclaration":
      return listIn(node.declarations[0]?.init);
    case "TSSatisfiesExpression":
    case "TSAsExpression":
      return listIn(node.expression);
    case "ObjectExpression":
      return node.properties;
    default:
      return undefined;
  }
}
