// A key's new name in code. Local variables keep theirs: `{ total }` becomes `{ sum: total }`.
import type { Identifier, Node, StringLiteralLike } from "typescript";
import { isIdentifier } from "../../schema/short/print.js";
import { replace, type Edit } from "../edits/forms.js";
import { comparedIn, insideQuotes, nodesOf, type Changes, type Code } from "./code-view.js";
import type { Leftover } from "./leftovers.js";
import { LIBRARY_FILE } from "./library-types.js";
import { PropertyLinks } from "./property-links.js";
import type { Renaming } from "./plan.js";

type Name = Identifier | StringLiteralLike;

/** What a name is to a property: its declaration, or a look-up in some value or type. */
type Site = { readonly declaration: Node; holder?: never } | { readonly holder: Node };

/** `isInEveryRun` is true for a top-level key that no workflow keeps, so that any run's data has the new name. */
export function changesOfKey(
  code: Code,
  seeds: readonly Node[],
  { old, name, leftovers: known }: Renaming,
  isInEveryRun: boolean,
): Changes {
  const { ts, spanOf, isOwn, isTest } = code;
  const links = new PropertyLinks(code, old, seeds);
  const nodes = nodesOf(code, code.trees);
  const renamed: Name[] = [];
  const doubts: { node: Node; why: string }[] = [];
  for (const node of nodes) {
    if (!(ts.isIdentifier(node) || ts.isStringLiteralLike(node)) || node.text !== old) continue;
    const site = siteOf(code, node);
    if (!site) {
      if (ts.isIdentifier(node) || !isOwn(node)) continue;
      // A cell's test may list the keys that it expects.
      if (isTest(node) && isAmongKeys(code, node)) renamed.push(node);
      else doubts.push({ node, why: "This text may stand for the key." });
      continue;
    }
    const declarations = site.holder ? links.declarationsOn(site.holder) : [site.declaration];
    if (declarations.some((it) => links.isMeant(it))) {
      if (site.holder || !hasSibling(code, site.declaration, name)) renamed.push(node);
      else doubts.push({ node, why: `This value has a key named "${name}" already.` });
    } else if (isInEveryRun && site.holder && isDataOfRun(code, site.holder)) renamed.push(node);
    else if (declarations.length === 0)
      doubts.push({ node, why: "No type says whether this is the same key." });
    else if (!site.holder && isTest(node) && !links.isAnother(site.declaration))
      doubts.push({ node, why: "Nothing ties this value to a contract." });
  }

  const touched = new Set(renamed.map((node) => node.getSourceFile()));
  const isConcerned = (node: Node): boolean => {
    const tree = node.getSourceFile();
    return isOwn(node) || touched.has(tree) || code.runsWorkflow(node);
  };
  const left = (node: Node, why: string): Leftover => ({ span: spanOf(node), why });
  const leftovers = [
    ...doubts.flatMap(({ node, why }) => (isConcerned(node) ? left(node, why) : [])),
    ...links.untypedMeetings().flatMap((at) => {
      const isHarmless = isTest(at) || /^(console|Array)\./.test(calleeAround(code, at));
      return isHarmless ? [] : left(at, "A value with this key meets one that has no type.");
    }),
    ...nodes.flatMap((node) => {
      const holder = holderOfComputed(code, node);
      const isMeant = holder && links.declarationsOn(holder).some((it) => links.isMeant(it));
      return isMeant ? left(node, "The key that is read is worked out as the code runs.") : [];
    }),
    ...links.clashes().flatMap((clash) => {
      const file = code.fileOf(clash.with);
      // The user is asked to rename that one, and TypeScript then does the rest.
      if (
        known.some(({ span }) => span.source.file === file && span.start === clash.with.getStart())
      )
        return [];
      const where =
        file === LIBRARY_FILE ? "another workflow" : file.replace(/^.*node_modules\//, "");
      return left(clash.at, `This value also has a type of ${where}, where the key stays.`);
    }),
  ];
  return { edits: renamed.map((node) => editOf(code, node, name)), leftovers };
}

export function siteOf(code: Code, node: Name): Site | undefined {
  const { ts } = code;
  const own = ts.isComputedPropertyName(node.parent) && !ts.isIdentifier(node) ? node.parent : node;
  const { parent } = own;
  if (ts.isPropertyAccessExpression(parent))
    return parent.name === own ? { holder: parent.expression } : undefined;
  if (ts.isBindingElement(parent)) {
    const isKey = (parent.propertyName ?? parent.name) === own && !parent.dotDotDotToken;
    return isKey && ts.isObjectBindingPattern(parent.parent)
      ? { holder: parent.parent }
      : undefined;
  }
  const isMember =
    ts.isObjectLiteralElementLike(parent) || ts.isTypeElement(parent) || ts.isClassElement(parent);
  if (isMember && parent.name === own) return { declaration: parent };
  if (ts.isIdentifier(node)) return undefined;
  if (ts.isElementAccessExpression(parent)) return { holder: parent.expression };
  if (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword)
    return { holder: parent.right };
  if (ts.isCallExpression(parent) && /(Property|hasOwn)$/.test(parent.expression.getText())) {
    const callee = parent.expression;
    const receiver = ts.isPropertyAccessExpression(callee) ? callee.expression : callee;
    return { holder: comparedIn(code, parent)?.[0] ?? receiver };
  }
  if (!ts.isLiteralTypeNode(parent)) return undefined;
  const around = ts.isUnionTypeNode(parent.parent) ? parent.parent.parent : parent.parent;
  if (ts.isIndexedAccessTypeNode(around)) return { holder: around.objectType };
  const isSelection = ts.isTypeReferenceNode(around) && /^(Pick|Omit)\b/.test(around.getText());
  return isSelection && around.typeArguments?.[0] ? { holder: around.typeArguments[0] } : undefined;
}

/** Whether the object or the type around this member has that key too, which would then replace it or be replaced. */
function hasSibling({ checker }: Code, member: Node, name: string): boolean {
  return checker.getTypeAtLocation(member.parent).getProperty(name) !== undefined;
}

/** The library's type for the data of a run whose workflow is not known. */
function isDataOfRun({ checker }: Code, holder: Node): boolean {
  const whole = checker.getTypeAtLocation(holder);
  const isData = (whole.isUnion() ? whole.types : [whole]).some(({ aliasSymbol }) => {
    const file = aliasSymbol?.declarations?.[0]?.getSourceFile().fileName;
    return aliasSymbol?.name === "Data" && file?.includes("/dist/library/types/");
  });
  // A cell's params and a call's resources have that type too.
  return isData && /(data|changes)$/i.test(holder.getText());
}

/** In a list that is compared with `Object.keys(…)`, or whose variable is named for keys. */
function isAmongKeys(code: Code, node: Node): boolean {
  const { ts } = code;
  let list = node;
  while (ts.isArrayLiteralExpression(list.parent)) list = list.parent;
  const { parent } = list;
  const beside = ts.isVariableDeclaration(parent) ? parent.name : comparedIn(code, parent)?.[0];
  return list !== node && /keys/i.test(beside?.getText() ?? "");
}

/** Of `data[key]`, `for (const key in data)` and `Object.keys(data)`: the data. */
function holderOfComputed(code: Code, node: Node): Node | undefined {
  const { ts, checker } = code;
  if (ts.isForInStatement(node)) return node.expression;
  if (ts.isCallExpression(node) && /^Object\.(entries|keys)$/.test(node.expression.getText()))
    return code.isTest(node) ? undefined : node.arguments[0];
  if (!ts.isElementAccessExpression(node) || ts.isLiteralExpression(node.argumentExpression))
    return undefined;
  const isList = checker
    .getTypeAtLocation(node.expression)
    .getNonNullableType()
    .getNumberIndexType();
  return isList ? undefined : node.expression;
}

function calleeAround({ ts }: Code, node: Node): string {
  return ts.findAncestor(node.parent, ts.isCallExpression)?.expression.getText() ?? "";
}

function editOf({ ts, spanOf }: Code, node: Name, name: string): Edit {
  const { parent } = node;
  const span = spanOf(node);
  const [, quote = '"'] = /\b(?:from|require\()\s*(["'])/.exec(span.source.text) ?? [];
  const quoted = quote + name + quote;
  const key = isIdentifier(name) ? name : quoted;
  if (ts.isPropertyAccessExpression(parent)) {
    if (isIdentifier(name)) return replace(span, name);
    const start = parent.questionDotToken
      ? span.start
      : span.source.text.lastIndexOf(".", span.start);
    return replace({ ...span, start }, `[${quoted}]`);
  }
  if (ts.isElementAccessExpression(parent) && isIdentifier(name) && !isIdentifier(node.text)) {
    const { end } = parent.questionDotToken ?? parent.expression;
    return replace(
      { ...span, start: end, end: parent.end },
      parent.questionDotToken ? name : `.${name}`,
    );
  }
  const isShorthand =
    ts.isShorthandPropertyAssignment(parent) ||
    (ts.isBindingElement(parent) && !parent.propertyName);
  if (isShorthand) return replace(span, `${key}: ${node.text}`);
  const value = ts.isBindingElement(parent)
    ? parent.name
    : ts.isPropertyAssignment(parent) && parent.initializer;
  if (value && ts.isIdentifier(value) && value.text === name)
    return replace({ ...span, end: value.end }, name);
  const isKey = ts.isIdentifier(node) || (value && !isIdentifier(node.text));
  return isKey ? replace(span, key) : replace(insideQuotes(span), name);
}
