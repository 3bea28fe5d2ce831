// Which properties of one name are the same property. TypeScript's own rename follows declared types
// alone, and so misses a test's expected values, a constant that is passed later, and a spread.
// Here two properties are linked wherever their values meet.
import type {
  CallExpression,
  Expression,
  Node,
  ObjectType,
  Symbol,
  Type,
  TypeReference,
  UnionType,
} from "typescript";
import { exportNameOf } from "../../project/cell-code.js";
import type { ProjectCell } from "../../project/cells.js";
import { exportsOf } from "../../project/source-types/program.js";
import { comparedIn, nodesOf, type Code } from "./code-view.js";

const MOST_DEPTH = 8;
/** These hold values, and have no keys of their own. */
const CONTAINERS = /^(Readonly)?(Array|Set|Map)$|^Promise(Like)?$|Iterable|Iterator$/;

interface Link {
  readonly one: Node;
  readonly other: Node;
  readonly at: Node;
  /** True between one result of a function and the others, which is no clash of its own. */
  isAmongResults?: boolean;
}

export class PropertyLinks {
  private readonly links: Link[] = [];
  /** Where a value of these types comes from, or goes to, one without a type. */
  private readonly borders: { readonly types: readonly Type[]; readonly at: Node }[] = [];
  /** The types that the contracts give to parameters which are written without one. */
  private readonly lent = new Map<Node, Type>();
  /** Declared in a type that is only claimed of a value from outside, such as a query's row. */
  private readonly claimed = new Set<Node>();
  private readonly reached: Set<Node>;

  /** `seeds` are the declarations that are known to be meant. */
  constructor(
    private readonly code: Code,
    private readonly name: string,
    seeds: readonly Node[],
  ) {
    for (const cell of code.cells) this.meetHandler(cell);
    for (const node of nodesOf(code, code.trees)) this.visit(node);
    const neighbours = new Map<Node, Node[]>();
    for (const { one, other } of this.links) {
      neighbours.set(one, [...(neighbours.get(one) ?? []), other]);
      neighbours.set(other, [...(neighbours.get(other) ?? []), one]);
    }
    this.reached = new Set(seeds);
    for (const node of this.reached)
      for (const next of neighbours.get(node) ?? [])
        if (this.mayFollow(next)) this.reached.add(next);
  }

  isMeant(declaration: Node): boolean {
    return this.reached.has(declaration);
  }

  /** Whether it meets a declaration that stays as it is, and so is known to be another property. */
  isAnother(declaration: Node): boolean {
    const reached = new Set([declaration]);
    for (const node of reached) {
      if (!this.mayFollow(node)) return true;
      for (const { one, other } of this.links)
        if (one === node || other === node) reached.add(one).add(other);
    }
    return false;
  }

  /** Where the property meets a declaration that cannot follow. */
  clashes(): { at: Node; with: Node }[] {
    return this.links.flatMap(({ one, other, at, isAmongResults }) => {
      if (this.isMeant(one) === this.isMeant(other)) return [];
      if (isAmongResults && this.isMeant(one)) return [];
      return { at, with: this.isMeant(one) ? other : one };
    });
  }

  /** Where a value that holds the property has no type on the other side. */
  untypedMeetings(): Node[] {
    return this.borders.flatMap(({ types, at }) => {
      return this.declarationsWithin(types).some((it) => this.isMeant(it)) ? at : [];
    });
  }

  /** Of the property, in the value or the type that this node stands for. */
  declarationsOn(holder: Node): Node[] {
    return this.declarationsIn(this.typesOf(holder));
  }

  private typesOf(node: Node): Type[] {
    const { ts, checker } = this.code;
    const declaration = ts.isIdentifier(node)
      ? checker.getSymbolAtLocation(node)?.valueDeclaration
      : ts.isObjectBindingPattern(node) && node.parent;
    const lent = declaration && this.lent.get(declaration);
    if (lent) return this.partsOf(lent);
    const own = this.partsOf(checker.getTypeAtLocation(node));
    if (!ts.isPropertyAccessExpression(node) || !own.every((it) => this.isUntyped(it))) return own;
    const below = this.typesUnder(this.typesOf(node.expression), node.name.text);
    return below.length > 0 ? below : own;
  }

  /** A type that others may rest on, as on a table's row, is not for a rename to change. */
  private mayFollow(declaration: Node): boolean {
    const { ts, isEditable, isOwn, isTest } = this.code;
    if (!isEditable(declaration)) return false;
    if (ts.isObjectLiteralExpression(declaration.parent)) return true;
    if (!ts.isPropertySignature(declaration)) return false;
    return isTest(declaration) || (isOwn(declaration) && !this.claimed.has(declaration));
  }

  /** A function that `impl` names need not mention its contract. */
  private meetHandler(cell: ProjectCell): void {
    const { ts, checker, treeOf } = this.code;
    const exported = (file: string, name: string): Symbol | undefined => {
      return exportsOf(this.code, treeOf(file)?.fileName ?? file).get(name);
    };
    const handler = exported(cell.files.contract, "Handler");
    const own = exported(cell.files.source, exportNameOf(cell));
    const [wanted] = handler ? checker.getDeclaredTypeOfSymbol(handler).getCallSignatures() : [];
    const [written] = own ? checker.getTypeOfSymbol(own).getCallSignatures() : [];
    const declaration = written?.declaration;
    if (!wanted || !declaration || !this.code.isEditable(declaration)) return;
    written.parameters.forEach((parameter, index) => {
      const [given, at] = [wanted.parameters[index], parameter.valueDeclaration];
      if (!given || !at) return;
      const [type, its] = [checker.getTypeOfSymbol(given), checker.getTypeOfSymbol(parameter)];
      if (its.flags & ts.TypeFlags.Any) this.lent.set(at, type);
      else this.meet(this.partsOf(type), this.partsOf(its), at);
    });
    const result = this.partsOf(wanted.getReturnType());
    const at = declaration.type ?? ts.getNameOfDeclaration(declaration) ?? declaration;
    this.meet(this.partsOf(written.getReturnType()), result, at);
  }

  private visit(node: Node): void {
    const { ts, checker } = this.code;
    const meet = (one: Node, other: Node): void => {
      // Each item of a list in an assertion may be of another kind.
      if (ts.isArrayLiteralExpression(one) && ts.isArrayLiteralExpression(other))
        one.elements.forEach((item, at) => other.elements[at] && meet(item, other.elements[at]));
      else this.meet(this.typesOf(one), this.typesOf(this.withoutMatcher(other)), one);
    };
    const compared = ts.isCallExpression(node) && comparedIn(this.code, node);
    if (compared) meet(...compared);
    if (ts.isSpreadAssignment(node)) meet(node.expression, node.parent);
    if (ts.isAsExpression(node)) meet(node.expression, node);
    // Of several values of one shape, the checker keeps the type of only one.
    if (ts.isConditionalExpression(node))
      for (const it of [node.whenTrue, node.whenFalse]) meet(it, node);
    if (ts.isBinaryExpression(node) && /^(\?\?|\|\|)$/.test(node.operatorToken.getText()))
      for (const side of [node.left, node.right]) meet(side, node);
    if (ts.isArrayLiteralExpression(node) && !this.isCompared(node))
      for (const item of node.elements) meet(item, node);
    if (ts.isReturnStatement(node) && node.expression) {
      const around = ts.findAncestor(node, ts.isFunctionLike);
      const result = around && checker.getSignatureFromDeclaration(around)?.getReturnType();
      const first = this.links.length;
      if (result) this.meet(this.typesOf(node.expression), this.partsOf(result), node.expression);
      for (const link of this.links.slice(first)) link.isAmongResults = !around?.type;
    }
    const expected = this.isValue(node) && checker.getContextualType(node);
    if (expected) this.meet(this.typesOf(node), this.partsOf(expected), node);
    if (expected && this.isBlind(this.typesOf(node))) this.claim(this.partsOf(expected));
    if (ts.isCallExpression(node)) this.visitTypeArguments(node);
  }

  /** In `query<Row>(sql)`, nothing but the caller's word gives the result its keys. */
  private visitTypeArguments(call: CallExpression): void {
    const named = (call.typeArguments ?? []).flatMap((it) => this.typesOf(it));
    if (named.length === 0) return;
    const given = call.arguments.flatMap((it) => this.typesOf(it));
    const results = given.flatMap((it) => it.getCallSignatures()).map((it) => it.getReturnType());
    const sources = [...given, ...results.flatMap((it) => this.partsOf(it))];
    if (this.declarationsWithin(sources).length > 0) return;
    this.claim(named);
    this.borders.push({ types: named, at: call });
  }

  private claim(types: readonly Type[]): void {
    for (const declaration of this.declarationsWithin(types)) this.claimed.add(declaration);
  }

  private isBlind(types: readonly Type[]): boolean {
    return types.length > 0 && types.every((it) => this.isUntyped(it));
  }

  private isValue(node: Node): node is Expression {
    const { ts } = this.code;
    if (!ts.isExpression(node) || ts.isLiteralExpression(node)) return false;
    const { parent } = node;
    const isName = "name" in parent && parent.name === node;
    return !isName && !this.isCompared(node) && !ts.isSpreadAssignment(parent);
  }

  private isCompared(node: Node): boolean {
    return comparedIn(this.code, node.parent)?.some((side) => side === node) ?? false;
  }

  /** What `expect.objectContaining(…)` is given. */
  private withoutMatcher(node: Node): Node {
    const isMatcher = this.code.ts.isCallExpression(node) && /^expect\./.test(node.getText());
    return (isMatcher && node.arguments[0]) || node;
  }

  private meet(ones: readonly Type[], others: readonly Type[], at: Node, depth = 0): void {
    const isSame = ones.length === others.length && ones.every((it) => others.includes(it));
    if (isSame || ones.length === 0 || others.length === 0 || depth > MOST_DEPTH) return;
    const blind = [ones, others].find((side) => this.isBlind(side));
    if (blind) return void this.borders.push({ types: blind === ones ? others : ones, at });
    const theirs = this.declarationsIn(others);
    for (const one of this.declarationsIn(ones))
      for (const other of theirs) if (one !== other) this.links.push({ one, other, at });
    for (const key of new Set([...ones, ...others].flatMap((it) => this.keysOf(it))))
      this.meet(this.typesUnder(ones, key), this.typesUnder(others, key), at, depth + 1);
    const [own, wanted] = [ones, others].map((side) => side[0]?.getCallSignatures()[0]);
    if (!own || !wanted || depth > 1) return;
    const { checker } = this.code;
    own.parameters.forEach((parameter, index) => {
      const given = wanted.parameters[index];
      if (!given) return;
      const [one = [], other = []] = [parameter, given].map((it) => {
        return this.partsOf(checker.getTypeOfSymbol(it)).filter((type) => !this.isUntyped(type));
      });
      this.meet(one, other, at, depth + 1);
    });
  }

  /** At any depth. */
  private declarationsWithin(types: readonly Type[], seen = new Set<Type>(), depth = 0): Node[] {
    const fresh = types.filter((it) => !seen.has(it) && seen.add(it));
    const keys = depth < MOST_DEPTH ? fresh.flatMap((it) => this.keysOf(it)) : [];
    return [
      ...this.declarationsIn(fresh),
      ...keys.flatMap((key) =>
        this.declarationsWithin(this.typesUnder(fresh, key), seen, depth + 1),
      ),
    ];
  }

  private declarationsIn(types: readonly Type[]): Node[] {
    const all = types.flatMap((it) => it.getProperty(this.name)?.declarations ?? []);
    return all.filter((it) => !this.code.ts.isBindingElement(it));
  }

  /** Data has no methods, and no instances of classes. */
  private keysOf(type: Type): string[] {
    const { SymbolFlags } = this.code.ts;
    if ((type.getSymbol()?.flags ?? 0) & SymbolFlags.Class) return [];
    return type.getProperties().flatMap((it) => (it.flags & SymbolFlags.Method ? [] : it.name));
  }

  private typesUnder(types: readonly Type[], key: string): Type[] {
    return types.flatMap((type) => {
      const property = type.getProperty(key);
      const inner = property
        ? this.code.checker.getTypeOfSymbol(property)
        : type.getStringIndexType();
      return inner ? this.partsOf(inner) : [];
    });
  }

  /** The kinds of object that a value may be, or may hold as a list or a promise does. */
  private partsOf(whole: Type): Type[] {
    const { ts, checker } = this.code;
    const { Any, Unknown, Object, NonPrimitive, StringLike, NumberLike } = ts.TypeFlags;
    const { Intersection, TypeParameter, UnionOrIntersection } = ts.TypeFlags;
    const parts: Type[] = [];
    const reached = new Set([whole]);
    for (const type of reached) {
      const isReference = (type as ObjectType).objectFlags & ts.ObjectFlags.Reference;
      const holdsValues =
        checker.isTupleType(type) || CONTAINERS.test(type.getSymbol()?.name ?? "");
      if (type.flags & UnionOrIntersection) {
        const { types } = type as UnionType;
        // The mark of a brand is no map.
        const isBranded =
          type.flags & Intersection && types.some((it) => it.flags & (StringLike | NumberLike));
        if (!isBranded) for (const member of types) reached.add(member);
      } else if (type.flags & TypeParameter) reached.add(type.getConstraint() ?? type);
      else if (type.flags & Object && isReference && holdsValues)
        for (const item of checker.getTypeArguments(type as TypeReference)) reached.add(item);
      else if (type.flags & (Any | Unknown | Object | NonPrimitive)) parts.push(type);
    }
    return parts;
  }

  /** `any`, `unknown`, `object`, or a record of those. */
  private isUntyped(type: Type): boolean {
    const { Any, Unknown, NonPrimitive } = this.code.ts.TypeFlags;
    const value = type.getProperties().length === 0 ? type.getStringIndexType() : undefined;
    return ((value ?? type).flags & (Any | Unknown | NonPrimitive)) !== 0;
  }
}
