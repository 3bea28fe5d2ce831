import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { ImportDeclaration, Node, Statement } from "@babel/types";
import { leavesRepository } from "../../system/boundary.js";
import { fileIn } from "../../system/file-names.js";
import { readText } from "../../system/text-file.js";
import { importResolver } from "./imports.js";
import { declarationIn, shortened, signatureOf } from "./signature.js";
import { nameOf, nodesIn, parseTypeScript, textOf } from "./syntax-tree.js";

export interface Module {
  readonly path: string;
  readonly text: string;
  readonly statements: readonly Statement[];
}

const LONGEST_EXCERPT = 200;

export function readModule(path: string): Module | undefined {
  const text = readText(path);
  const program = text === undefined ? undefined : parseTypeScript(text);
  return text === undefined || !program ? undefined : { path, text, statements: program.body };
}

/** The statements at the top of a module that declare a name. */
export function declarationsOf({ statements }: Module, name: string): Statement[] {
  return statements.filter((statement) => {
    const declaration = declarationIn(statement);
    const declarators =
      declaration.type === "VariableDeclaration" ? declaration.declarations : [declaration];
    return declarators.some((node) => "id" in node && node.id && nameOf(node.id) === name);
  });
}

/** True of a statement such as `users.set("ada", …)`, or a loop of them. */
function fills(statement: Statement, name: string): boolean {
  if (!/^(Expression|For\w*)Statement$/.test(statement.type)) return false;
  return nodesIn(statement).some(
    (node) => node.type === "MemberExpression" && nameOf(node.object) === name,
  );
}

/** Gathers pieces of a project's code together with whatever they refer to, each piece once. */
export class Excerpts {
  private readonly pieces = new Set<string>();
  private readonly visited = new Set<string>();
  private readonly modules = new Map<string, Module | undefined>();

  /** With "types", bodies are left out and only types are followed. */
  constructor(
    private readonly root: string,
    readonly depth: "types" | "values",
  ) {}

  get all(): string[] {
    return [...this.pieces];
  }

  get text(): string {
    return this.all.join("\n\n");
  }

  addExportsOf(module: Module): void {
    if (!this.isNew(module, "*")) return;
    for (const statement of module.statements) {
      if (statement.type === "ExportAllDeclaration") {
        const source = this.imported(module, statement.source.value);
        if (source) this.addExportsOf(source);
      } else if (statement.type === "ExportNamedDeclaration" && !statement.declaration) {
        const source = statement.source ? this.imported(module, statement.source.value) : module;
        this.pieces.add(textOf(module.text, statement));
        for (const specifier of statement.specifiers) {
          if (source && "local" in specifier) this.addName(source, specifier.local.name);
        }
      } else if (statement.type.startsWith("Export")) {
        this.addStatement(module, statement);
      }
    }
  }

  /** Adds what a node refers to, but not the node itself. */
  addReferencesOf(module: Module, node: Node, shown?: string): void {
    const words = shown === undefined ? undefined : new Set(shown.match(/[\p{L}\p{M}\p{N}_$]+/gu));
    for (const name of this.namesIn(node)) {
      if (words?.has(name) ?? true) this.addName(module, name);
    }
  }

  /** Adds what declares a name, wherever that is, and among values what fills it. */
  addName(module: Module, name: string): void {
    if (!this.isNew(module, name)) return;
    for (const statement of declarationsOf(module, name)) this.addStatement(module, statement);
    for (const statement of module.statements) {
      if (statement.type === "ImportDeclaration") this.addImported(module, statement, name);
      else if (this.depth === "values" && fills(statement, name))
        this.addStatement(module, statement);
    }
  }

  private addStatement(module: Module, statement: Statement): void {
    const piece =
      this.depth === "types"
        ? signatureOf(module.text, statement)
        : shortened(textOf(module.text, statement), LONGEST_EXCERPT);
    this.pieces.add(piece);
    this.addReferencesOf(module, statement, piece);
  }

  private addImported(module: Module, statement: ImportDeclaration, name: string): void {
    const binding = statement.specifiers.find(({ local }) => local.name === name);
    if (!binding) return;
    const source = this.imported(module, statement.source.value);
    const original = binding.type === "ImportSpecifier" ? nameOf(binding.imported) : undefined;
    if (source && original !== undefined) this.addName(source, original);
    if (!source || original !== name) this.pieces.add(textOf(module.text, statement));
    if (this.depth === "types") return;
    if (source && original === undefined) this.addExportsOf(source);
    if (/^\..*\.json$/.test(statement.source.value)) this.addJson(module, statement.source.value);
  }

  private addJson(module: Module, specifier: string): void {
    const path = resolve(dirname(module.path), specifier);
    const text = leavesRepository(this.root)(fileIn(this.root, path)) ? undefined : readText(path);
    if (text !== undefined)
      this.pieces.add(`// ${specifier}\n${shortened(text.trim(), LONGEST_EXCERPT)}`);
  }

  private namesIn(root: Node): string[] {
    const nodes = nodesIn(root);
    const typeNames = nodes.flatMap((node) => {
      if (node.type === "TSTypeReference") return nodesIn(node.typeName);
      if (node.type === "TSExpressionWithTypeArguments") return nodesIn(node.expression);
      return node.type === "TSTypeQuery" ? nodesIn(node.exprName) : [];
    });
    const inTypes = new Set(typeNames);
    const wanted = this.depth === "types" ? typeNames : nodes.filter((node) => !inTypes.has(node));
    return wanted.flatMap((node) => (node.type === "Identifier" ? node.name : []));
  }

  private imported(module: Module, specifier: string): Module | undefined {
    const path = importResolver(module.path)(specifier).find((file) => existsSync(file));
    if (path === undefined || leavesRepository(this.root)(fileIn(this.root, path)))
      return undefined;
    if (!this.modules.has(path)) this.modules.set(path, readModule(path));
    return this.modules.get(path);
  }

  private isNew(module: Module, name: string): boolean {
    const key = `${module.path}\0${name}`;
    return !this.visited.has(key) && Boolean(this.visited.add(key));
  }
}
