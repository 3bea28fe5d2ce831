// Rewrites a cell's source so that one copy reports the ways it takes, and can be any of its mutants.
import type { Node, Statement } from "@babel/types";
import { DEFAULT_EXPORT } from "../../manifest/read-impl.js";
import { childrenOf, isCast, isFunction, nameOf } from "../../project/source/syntax-tree.js";
import { exportsBy, topLevelOf } from "../../project/source/top-level.js";
import { featureOf, type Mutant, type Way } from "./protocol.js";

export interface Change extends Mutant {
  readonly line: number;
}

export interface Instrumented {
  /** A module that exports `instantiate(tracer, fakes)`, which runs the cell's module anew. */
  readonly text: string;
  /** True where the module awaits at its top, so that `instantiate` gives a promise. */
  readonly isAsync: boolean;
  readonly mutants: readonly Change[];
  /** The feature of each way that the code can branch. */
  readonly branches: readonly number[];
}

const TRACER = "$mycelium";
const UNNAMED = "$myceliumCell";

/** The export that is the cell, and the names that `instantiate` is given fakes for. */
interface Target {
  readonly name: string;
  readonly fakes: readonly string[];
}

const ARITHMETIC: Record<string, string[]> = {
  "+": ["-"],
  "-": ["+"],
  "*": ["/", "+"],
  "/": ["*"],
  "%": ["*"],
};
const COMPARISONS: Record<string, string[]> = {
  "<": ["<=", ">="],
  "<=": ["<", ">"],
  ">": [">=", "<="],
  ">=": [">", "<"],
  "===": ["!=="],
  "!==": ["==="],
  "==": ["!="],
  "!=": ["=="],
};
/** `true` always takes the right side, and `false` never does. */
const LOGICAL = { "&&": ["||", true, false], "||": ["&&", true, false], "??": [true, false] };
/** `valueOf` gives back the list or the text as it is, and `max` of one number that number. */
const METHODS = new Map(
  Object.entries({
    floor: ["ceil", "round"],
    ceil: ["floor", "round"],
    round: ["floor", "ceil"],
    trunc: ["round"],
    abs: ["max"],
    min: ["max"],
    max: ["min"],
    some: ["every"],
    every: ["some"],
    find: ["findLast"],
    findLast: ["find"],
    indexOf: ["lastIndexOf"],
    startsWith: ["endsWith"],
    endsWith: ["startsWith"],
    toUpperCase: ["toLowerCase", "valueOf"],
    toLowerCase: ["toUpperCase", "valueOf"],
    ...Object.fromEntries(
      "trim filter slice sort toSorted reverse toReversed"
        .split(" ")
        .map((name) => [name, ["valueOf"]]),
    ),
  }),
);

/**
 * Undefined where the file cannot be read, or does not itself declare the export.
 * `choices` has, for each text of an enum that the cell may return, another of the same enum.
 */
export function instrument(
  text: string,
  choices: ReadonlyMap<string, string>,
  target?: Target,
): Instrumented | undefined {
  return asFunction(text, new Rewriter(text, choices), target);
}

/** The same module with its code as it is written, for a cell that has fakes put into its file. */
export function withRoomForFakes(text: string, target: Target): string | undefined {
  return asFunction(text, new Copier(text, new Map()), target)?.text;
}

function asFunction(
  text: string,
  rewriter: Rewriter,
  { name, fakes }: Target = { name: DEFAULT_EXPORT, fakes: [] },
): Instrumented | undefined {
  const { program, exports } = topLevelOf(text) ?? {};
  const local = exports?.get(name);
  if (!program || local === undefined) return undefined;
  const imports: string[] = [];
  const body = rewriter.withChildren({ ...program, start: 0, end: text.length }, (statement) => {
    if (staysOutside(statement)) {
      imports.push(rewriter.written(statement));
      return ";";
    }
    if (statement.type === "ExportDefaultDeclaration") {
      const code = rewriter.print(statement.declaration, statement);
      const isNamed = exportsBy(statement)[0]?.[1] !== DEFAULT_EXPORT;
      return isNamed ? `${code};` : `const ${UNNAMED} = (${code});`;
    }
    if (statement.type !== "ExportNamedDeclaration") return rewriter.print(statement, program);
    return statement.declaration ? rewriter.print(statement.declaration, statement) : ";";
  });
  const isAsync = awaitsAtTop(program);
  const opening = `export ${isAsync ? "async " : ""}function instantiate(${TRACER}, { ${fakes.join(", ")} } = {}) {`;
  return {
    text: `// @ts-nocheck\n${opening} ${body}\nreturn ${local === DEFAULT_EXPORT ? UNNAMED : local}; }\n${imports.join("\n")}\n`,
    isAsync,
    mutants: rewriter.mutants,
    branches: rewriter.branches,
  };
}

/** What may stand only at the top of a module. */
function staysOutside(node: Node): boolean {
  if (node.type === "ExportNamedDeclaration" && node.declaration)
    return staysOutside(node.declaration);
  if ("source" in node && node.source) return true;
  return (
    ("declare" in node && node.declare === true) ||
    /^TS(Module|ImportEquals)Declaration$/.test(node.type)
  );
}

function awaitsAtTop(node: Node): boolean {
  if (node.type === "AwaitExpression" || (node.type === "ForOfStatement" && node.await))
    return true;
  return !isFunction(node) && childrenOf(node).some(awaitsAtTop);
}

class Rewriter {
  readonly mutants: Change[] = [];
  readonly branches: number[] = [];
  private sites = 0;

  constructor(
    private readonly text: string,
    private readonly choices: ReadonlyMap<string, string>,
  ) {}

  written(node: Node): string {
    return this.text.slice(node.start ?? 0, node.end ?? 0);
  }

  print(node: Node, parent: Node): string {
    const isKey =
      "key" in parent && parent.key === node && !("computed" in parent && parent.computed);
    if (isKey || (node.type.startsWith("TS") && !isCast(node))) return this.written(node);
    const code = this.rewritten(node, parent) ?? this.withChildren(node);
    return this.inItsPlace(node, parent, code);
  }

  /** The node's own text, around its children as they are printed. */
  withChildren(node: Node, print = (child: Node): string => this.print(child, node)): string {
    let [code, at] = ["", node.start ?? 0];
    // In `{ a }` and `{ a = 1 }`, the key lies within the value.
    const children =
      node.type === "ObjectProperty" && node.shorthand ? [node.value] : childrenOf(node);
    for (const child of children.sort((one, other) => (one.start ?? 0) - (other.start ?? 0))) {
      if ((child.start ?? 0) < at) continue;
      code += this.text.slice(at, child.start ?? 0) + print(child);
      at = child.end ?? 0;
    }
    return code + this.text.slice(at, node.end ?? 0);
  }

  private rewritten(node: Node, parent: Node): string | undefined {
    const operand = (child: Node): string => `(${this.print(child, node)})`;
    switch (node.type) {
      case "BinaryExpression": {
        const { operator } = node;
        const others = ARITHMETIC[operator] ?? COMPARISONS[operator];
        if (!others) return undefined;
        const method = operator in ARITHMETIC ? "calculate" : "compare";
        const site = this.site(node, others);
        return call(method, site, `"${operator}"`, operand(node.left), operand(node.right));
      }
      case "LogicalExpression": {
        const site = this.site(node, LOGICAL[node.operator], ["true"]);
        const goesOn = call("goesOn", site, `"${node.operator}"`, operand(node.left));
        return call("same", `${goesOn} ? ${operand(node.right)} : ${TRACER}.left`);
      }
      case "UnaryExpression":
        if (node.operator === "!")
          return call("not", this.site(node, [false]), operand(node.argument));
        if (node.operator !== "-") return undefined;
        return `-${call("signed", this.site(node, [false]), operand(node.argument))}`;
      case "NumericLiteral":
        return call("value", this.site(node, neighboursOf(node.value)), this.written(node));
      case "BooleanLiteral":
        return call("value", this.site(node, [!node.value]), this.written(node));
      case "StringLiteral": {
        const other = this.choices.get(node.value);
        if (other === undefined || /^(Binary|Member|OptionalMember)Expression$/.test(parent.type))
          return undefined;
        return call("value", this.site(node, [other]), this.written(node));
      }
      case "MemberExpression":
      case "OptionalMemberExpression": {
        const name = node.computed ? undefined : nameOf(node.property);
        const others = "callee" in parent && parent.callee === node && METHODS.get(name ?? "");
        if (!others) return undefined;
        const object = node.object.extra?.parenthesized
          ? operand(node.object)
          : this.print(node.object, node);
        const method = call("value", this.site(node.property, others), JSON.stringify(name));
        return `${object}${node.optional ? "?." : ""}[${method}]`;
      }
      default:
        return undefined;
    }
  }

  /** What a node needs for the place that it has in its parent. */
  private inItsPlace(node: Node, parent: Node, code: string): string {
    if (parent.type === "IfStatement" || parent.type === "ConditionalExpression") {
      if (parent.test === node) {
        return call("test", this.site(node, [true, false], ["true", "false"]), `(${code})`);
      }
    }
    if (
      parent.type === "AssignmentExpression" &&
      parent.right === node &&
      /^[+-]=$/.test(parent.operator)
    ) {
      return call("signed", this.site(node, [false]), `(${code})`);
    }
    const statement = isDroppable(node)
      ? `{ if (${call("value", this.site(node, [false]), "true")}) ${code} }`
      : code;
    const isBody = "body" in parent && parent.body === node;
    if (isBody && /^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(parent.type)) {
      return `{ ${TRACER}.step(); ${statement} }`;
    }
    if (isBody && parent.type === "CatchClause") return `{ ${this.reached(node)} ${code} }`;
    if (isBody && isFunction(parent) && parent.type !== "ClassMethod") {
      return node.type === "BlockStatement"
        ? `{ ${TRACER}.step();${code.slice(1)}`
        : `(${TRACER}.step(), ${code})`;
    }
    const opensCase = parent.type === "SwitchCase" && parent.consequent[0] === node;
    return opensCase ? `${this.reached(node)} ${statement}` : statement;
  }

  private reached(node: Node): string {
    return `${call("value", this.site(node, [], ["reached"]), "true")};`;
  }

  private site(node: Node, others: readonly Mutant["to"][], branches: readonly Way[] = []): number {
    const site = this.sites++;
    const line = node.loc?.start.line ?? 0;
    this.mutants.push(...others.map((to) => ({ site, to, line })));
    this.branches.push(...branches.map((way) => featureOf(site, way)));
    return site;
  }
}

class Copier extends Rewriter {
  override print(node: Node): string {
    return this.written(node);
  }
}

function call(method: string, ...args: (string | number)[]): string {
  return `${TRACER}.${method}(${args.join(", ")})`;
}

/** A statement that is there only for its effect. */
function isDroppable(node: Node): node is Statement {
  if (node.type !== "ExpressionStatement") return false;
  const { expression } = node;
  return !(expression.type === "CallExpression" && expression.callee.type === "Super");
}

/** One more and one less, in the number's last digit. */
function neighboursOf(value: number): number[] {
  const decimals = /\.(\d+)$/.exec(String(value))?.[1]?.length ?? 0;
  return [1, -1].map((step) => Number((value + step / 10 ** decimals).toFixed(decimals)));
}
