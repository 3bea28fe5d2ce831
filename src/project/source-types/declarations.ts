// Which of a file's statements some of its exports rest on. Nothing is run, and no import is followed.
import { parse } from "@babel/parser";
import type { Node } from "@babel/types";
import { digestOf } from "../../system/digest.js";
import { childrenOf, nameOf, nodesIn } from "../source/syntax-tree.js";

/** Stands for every export. */
export const ALL = "*";

export interface Slice {
  /** It is the same after a change to a comment, to the layout, or to any other export. */
  readonly digest: string;
  readonly imports: readonly Imported[];
  /** Names that the file does not declare. */
  readonly globals: readonly string[];
}

export interface Imported {
  readonly specifier: string;
  readonly name: string;
}

/** What a name stands for: statements of the file, or another file's export. */
type Meaning = Node | Imported;

export class Declarations {
  private readonly locals = new Map<string, Meaning[]>();
  /** An export that is a text is the local of that name. */
  private readonly exports = new Map<string, Meaning | string>();
  /** The specifiers of each `export * from`. */
  readonly stars: string[] = [];
  /** Absent where the text is no code that we can read. */
  private readonly body?: readonly Node[];

  constructor(
    file: string,
    private readonly text: string,
  ) {
    this.body = statementsOf(file, text);
    for (const statement of this.body ?? []) this.note(statement);
  }

  /** Whether it exports the name or, as a file of global types may, only declares it. */
  has(name: string): boolean {
    const isModule = this.exports.size + this.stars.length > 0;
    return this.exports.has(name) || (!isModule && this.locals.has(name));
  }

  exportNames(): string[] {
    return [...this.exports.keys()];
  }

  /** Where the export is declared, if that is in this file. */
  offsetOf(name: string): number | undefined {
    const exported = this.exports.get(name);
    const [meaning] = typeof exported === "string" ? (this.locals.get(exported) ?? []) : [exported];
    const declaration = meaning && "type" in meaning ? meaning : undefined;
    return (declaration && "id" in declaration ? declaration.id : declaration)?.start ?? undefined;
  }

  /** A name such as `*./tasks.js` stands for the statement `export * from "./tasks.js"`. */
  slice(names: readonly string[]): Slice {
    const reached = new Set<Meaning>();
    const globals = new Set<string>();
    const members = new Map<string, Imported>();
    const reach = (name: string, member?: string): void => {
      if (!this.locals.has(name)) globals.add(name);
      for (const meaning of this.locals.get(name) ?? []) {
        if ("type" in meaning || meaning.name !== ALL || member === undefined) reached.add(meaning);
        else members.set(`${name}.${member}`, { ...meaning, name: member });
      }
    };
    const roots = (names.includes(ALL) ? [...names, ...this.exports.keys()] : names).map((name) => {
      if (name.startsWith(ALL))
        return name === ALL ? this.stars : this.stars.includes(name.slice(1));
      const exported = this.exports.get(name) ?? name;
      if (typeof exported === "string") reach(exported);
      else reached.add(exported);
      return [this.exports.has(name), typeof exported === "string" && exported];
    });
    // CommonJS and JSON have no exports that we can tell apart.
    const isWhole = names.includes(ALL) && this.exports.size === 0;
    for (const statement of isWhole ? (this.body ?? []) : []) reached.add(statement);
    for (const meaning of reached) if ("type" in meaning) visitNames(meaning, reach);
    const meanings = [...reached, ...members.values()];
    return {
      digest: digestOf(this.body ? JSON.stringify([roots, meanings], essence) : this.text),
      imports: meanings.flatMap((it) => ("type" in it ? importTypesIn(it) : it)),
      globals: [...globals],
    };
  }

  private note(statement: Node): void {
    switch (statement.type) {
      case "ImportDeclaration":
        for (const it of statement.specifiers) {
          const whole = it.type === "ImportDefaultSpecifier" ? "default" : ALL;
          const name = (it.type === "ImportSpecifier" ? nameOf(it.imported) : undefined) ?? whole;
          this.add(it.local.name, { specifier: statement.source.value, name });
        }
        return;
      case "ExportAllDeclaration":
        this.stars.push(statement.source.value);
        return;
      case "ExportDefaultDeclaration":
        this.exports.set("default", statement.declaration);
        this.declare(statement.declaration);
        return;
      case "ExportNamedDeclaration": {
        const { declaration, specifiers, source } = statement;
        for (const name of declaration ? this.declare(declaration) : [])
          this.exports.set(name, name);
        for (const it of specifiers) {
          const name = it.type === "ExportSpecifier" ? it.local.name : ALL;
          const meaning = source ? { specifier: source.value, name } : name;
          this.exports.set(nameOf(it.exported) ?? "", meaning);
        }
        return;
      }
      case "ExpressionStatement": {
        // `shape.extra = …` and `values.push(…)` change what a name stands for.
        let [node]: (Node | undefined)[] = childrenOf(statement);
        while (node && node.type !== "Identifier") [node] = childrenOf(node);
        const isOwn = node && this.locals.get(node.name)?.some((it) => "type" in it);
        if (node && isOwn) this.add(node.name, statement);
        return;
      }
      default: {
        const isGlobal = statement.type === "TSModuleDeclaration" && statement.kind === "global";
        if (!isGlobal) this.declare(statement);
        for (const inner of isGlobal && statement.body ? childrenOf(statement.body) : []) {
          for (const name of this.declare(inner)) this.exports.set(name, name);
        }
      }
    }
  }

  /** Gives the names that it declares. */
  private declare(declaration: Node): string[] {
    const parts =
      declaration.type === "VariableDeclaration" ? declaration.declarations : [declaration];
    return parts.flatMap((part: Node) => {
      const id = "id" in part ? part.id : undefined;
      const isPlain = id?.type === "Identifier";
      const names = (id ? (isPlain ? [id] : nodesIn(id)) : []).flatMap((it) => nameOf(it) ?? []);
      for (const name of names) this.add(name, part);
      return names;
    });
  }

  private add(name: string, meaning: Meaning): void {
    this.locals.set(name, [...(this.locals.get(name) ?? []), meaning]);
  }
}

function statementsOf(file: string, text: string): Node[] | undefined {
  try {
    const typescript = { dts: /\.d\.[cm]?ts$/.test(file) };
    const jsx = /(x|js)$/.test(file) ? ["jsx" as const] : [];
    return parse(file.endsWith(".json") ? `(${text})` : text, {
      sourceType: "module",
      plugins: [["typescript", typescript], "decorators", ...jsx],
      errorRecovery: true,
      attachComment: false,
    }).program.body;
  } catch {
    return undefined;
  }
}

/** Each name that is used, with the member that is taken of it, as in `schema.tasks`. */
function visitNames(root: Node, visit: (name: string, member?: string) => void): void {
  const nodes = [root];
  for (const node of nodes) {
    const [owner, member] = accessIn(node) ?? [];
    if (node.type === "Identifier") visit(node.name);
    if (owner?.type === "Identifier" && member) visit(owner.name, nameOf(member));
    else if (owner) nodes.push(owner);
    else {
      const key = "key" in node && !("computed" in node && node.computed) ? node.key : undefined;
      for (const child of childrenOf(node)) if (child !== key) nodes.push(child);
    }
  }
}

function accessIn(node: Node): [Node, Node] | undefined {
  if (node.type === "TSQualifiedName") return [node.left, node.right];
  return node.type === "MemberExpression" && !node.computed
    ? [node.object, node.property]
    : undefined;
}

/** `import("./tasks.js").Task` and `require("./tasks.js")`. */
function importTypesIn(root: Node): Imported[] {
  return nodesIn(root).flatMap((node) => {
    if (node.type === "TSImportType") {
      const name = (node.qualifier && nameOf(node.qualifier)) ?? ALL;
      return { specifier: node.argument.value, name };
    }
    const isRequire = node.type === "CallExpression" && nameOf(node.callee) === "require";
    const [path] = isRequire ? node.arguments : [];
    return path?.type === "StringLiteral" ? { specifier: path.value, name: ALL } : [];
  });
}

const LAYOUT = new Set(["start", "end", "loc", "range", "extra", "raw", "shorthand"]);

/** A node without what a formatter may change. Committed files hold digests of this. */
function essence(key: string, value: unknown): unknown {
  if (LAYOUT.has(key) || value === null || (value === false && key !== "value")) return undefined;
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || !("type" in value)) return value;
  let node = value as Node;
  while (node.type === "TSParenthesizedType" || (node.type === "TSUnionType" && !node.types[1])) {
    node = childrenOf(node)[0] ?? { type: "TSNeverKeyword" };
  }
  if (key === "key" && nameOf(node) !== undefined) return nameOf(node);
  return Object.fromEntries(Object.entries(node).sort(([a], [b]) => (a < b ? -1 : 1)));
}
