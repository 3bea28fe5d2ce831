// A label's new name in code: where it is the value of a transition, an exit or an item's outcome.
import type { Node, StringLiteralLike } from "typescript";
import { replace } from "../edits/forms.js";
import { siteOf } from "./code-keys.js";
import { comparedIn, insideQuotes, nodesOf, type Changes, type Code } from "./code-view.js";
import { PropertyLinks } from "./property-links.js";

/** `seeds` are the properties of the generated types that can hold the label. */
export function changesOfLabel(
  code: Code,
  seeds: readonly Node[],
  old: string,
  name: string,
): Changes {
  const { ts, checker, spanOf } = code;
  const nodes = nodesOf(code, code.trees);
  const keyOf = (seed: Node): string => seed.getChildAt(0).getText().replaceAll('"', "");
  const holders = new Set<Node>();
  /** What is compared with a value that cannot be the label. */
  const others = new Set<Node>();
  for (const key of new Set(seeds.map(keyOf))) {
    const links = new PropertyLinks(code, key, seeds);
    for (const node of nodes) {
      if (!(ts.isIdentifier(node) || ts.isStringLiteralLike(node)) || node.text !== key) continue;
      const site = siteOf(code, node);
      const declarations = site?.holder ? links.declarationsOn(site.holder) : [site?.declaration];
      if (declarations.some((it) => it && links.isMeant(it))) holders.add(node.parent);
    }
  }

  const declarationOf = (node: Node): Node | undefined => {
    const symbol = ts.isShorthandPropertyAssignment(node)
      ? checker.getShorthandAssignmentValueSymbol(node)
      : ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    return symbol ? symbol.valueDeclaration : undefined;
  };
  /** The node, and those whose value it may have. */
  function sourcesOf(whole: Node): Node[] {
    const sources = new Set([whole]);
    for (const node of sources) {
      const parts = [declarationOf(node)];
      if (ts.isConditionalExpression(node)) parts.push(node.whenTrue, node.whenFalse);
      if (ts.isParenthesizedExpression(node) || ts.isAsExpression(node))
        parts.push(node.expression);
      if (ts.isPropertyAssignment(node) || ts.isVariableDeclaration(node))
        parts.push(node.initializer);
      if (ts.isPropertySignature(node) || ts.isVariableDeclaration(node)) parts.push(node.type);
      if (ts.isLiteralTypeNode(node)) parts.push(node.literal);
      if (ts.isUnionTypeNode(node)) parts.push(...node.types);
      for (const part of parts) if (part) sources.add(part);
    }
    return [...sources];
  }
  const meant = new Set([...holders].flatMap(sourcesOf));
  const compare = (one: Node, other: Node): void => {
    if (ts.isArrayLiteralExpression(one) && ts.isArrayLiteralExpression(other))
      one.elements.forEach((item, at) => other.elements[at] && compare(item, other.elements[at]));
    else if (sourcesOf(one).some((it) => meant.has(it) && !ts.isStringLiteralLike(it)))
      for (const source of sourcesOf(other)) meant.add(source);
    else if (checker.getTypeAtLocation(one).isUnion()) others.add(other);
  };
  for (const sides of nodes.map((node) => comparedIn(code, node))) {
    if (sides) compare(sides[0], sides[1]);
    if (sides) compare(sides[1], sides[0]);
  }

  const texts = nodes.filter(
    (it): it is StringLiteralLike => ts.isStringLiteralLike(it) && it.text === old,
  );
  // A status or a reason may be the same word. A type or a key of another name tells so.
  const isAnother = (node: StringLiteralLike): boolean => {
    const { parent } = node;
    const isValue =
      ts.isPropertyAssignment(parent) &&
      !/label|transition|exit|outcome/i.test(parent.name.getText());
    return isValue || others.has(node);
  };
  // The variable that holds the label may serve as a status too, or go to a resource.
  const sides = new Set<Node>(nodes.flatMap((node) => comparedIn(code, node) ?? []));
  const carried = nodes.filter((node) => {
    const isUse = ts.isShorthandPropertyAssignment(node) || isHandedOn(code, node);
    if (!isUse || meant.has(node) || sides.has(node) || code.isTest(node)) return false;
    return sourcesOf(node).some(
      (it) => meant.has(it) && ts.isStringLiteralLike(it) && it.text === old,
    );
  });
  const why = "This text may stand for the label.";
  return {
    edits: texts.flatMap((it) => (meant.has(it) ? replace(insideQuotes(spanOf(it)), name) : [])),
    leftovers: [
      ...texts
        .filter((it) => !meant.has(it) && !isAnother(it))
        .filter((it) => code.isOwn(it) || code.runsWorkflow(it))
        .map((it) => ({ span: spanOf(it), why })),
      ...carried.map((it) => {
        return { span: spanOf(it), why: "This variable holds the label.", isCarried: true };
      }),
    ],
  };
}

/** A variable as the value of a key, as an argument, or in a list or a template. */
function isHandedOn({ ts }: Code, node: Node): boolean {
  if (!ts.isIdentifier(node)) return false;
  const { parent } = node;
  if (ts.isPropertyAssignment(parent)) return parent.initializer === node;
  return (
    ts.isCallOrNewExpression(parent) ||
    ts.isArrayLiteralExpression(parent) ||
    ts.isTemplateSpan(parent)
  );
}
