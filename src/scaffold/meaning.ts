// What a generated file says, apart from all that a formatter or a linter's safe fixes may change.
import type { ArrowFunctionExpression, Node, TSTypeElement } from "@babel/types";
import { hasManifestExtension } from "../manifest/files.js";
import { nameOf, nodesIn, parseTypeScript } from "../project/source/syntax-tree.js";
import { SNAPSHOT_PREFIX } from "../runtime/snapshot/read.js";
import { readTree } from "../syntax/read.js";

/** The fields of a node that tell where and how it is spelt. */
const SPELLING = /^(start|end|loc|range|extra|shorthand|importKind|\w+Comments)$/;
/** What stands in a comment for a tool, and what Mycelium notes there of a cell's code. */
const ASIDE = /^\s*(eslint-|biome-ignore|prettier-ignore|Code \w+ was written for )/;

/** Whether a file says what would be generated now. */
export function isCurrent(written: string | undefined, generated: string): boolean {
  if (written === undefined) return false;
  return written === generated || meaningOf(written) === meaningOf(generated);
}

/** Two texts of the same meaning give the same answer. Of `bare` code, neither comments nor the paths of its own imports count. */
export function meaningOf(text: string, { bare = false } = {}): string {
  const program = text.startsWith("<!--") ? undefined : parseTypeScript(text);
  if (!program) return meaningOfProse(text);
  const comments = new Set(
    nodesIn(program).flatMap(({ leadingComments, innerComments, trailingComments }) =>
      [leadingComments, innerComments, trailingComments].flatMap((some) => some ?? []),
    ),
  );
  const said = [...comments]
    .filter(({ value }) => !bare && !ASIDE.test(value))
    .map(({ value }) => value.replace(/^[ \t]*\*+/gm, "").replace(/\s+/g, ""));
  const imports = program.body.flatMap((statement) => bindingsOf(statement, bare));
  const rest = program.body.filter(({ type }) => type !== "ImportDeclaration");
  return JSON.stringify([said.sort(), imports.sort(), rest.map(shapeOf)]);
}

/** Markdown, or code in another language. */
function meaningOfProse(text: string): string {
  // A contract in Markdown is known by the digest in its heading comments, however it is worded.
  const prose = /^(<!--.*-->\s*)+/.exec(text)?.[0] ?? text;
  return prose
    .replace(/<!--(.*?)-->/g, (comment, words: string) => (ASIDE.test(words) ? "" : comment))
    .replace(/^\s*[-+] |-{3,}|[\s;,|'"()*_\\]/gm, "");
}

function bindingsOf(statement: Node, bare: boolean): string[] {
  if (statement.type !== "ImportDeclaration") return [];
  const { value } = statement.source;
  const from = bare && value.startsWith(".") ? "." : value.replace(/\.[jt]s$/, "");
  const names = statement.specifiers.map((one) => {
    const imported = one.type === "ImportSpecifier" ? nameOf(one.imported) : one.type;
    return `${imported ?? ""} as ${one.local.name}`;
  });
  return (names.length > 0 ? names : [""]).map((name) => `${name} from ${from}`);
}

/** Each way to write one thing gives one shape. */
function shapeOf(node: Node): unknown {
  switch (node.type) {
    case "TSParenthesizedType":
      return shapeOf(node.typeAnnotation);
    case "TSUnionType":
    case "TSIntersectionType": {
      const members = inAnyOrder(node.types.flatMap((type) => membersOf(type, node.type)));
      return members.length === 1 ? members[0] : [node.type, members];
    }
    case "TSArrayType":
      return ["Array", shapeOf(node.elementType)];
    case "TSTypeReference": {
      const parameters = node.typeParameters?.params ?? [];
      return [nameOf(node.typeName) ?? shapeOf(node.typeName), ...parameters.map(shapeOf)];
    }
    case "TSTypeLiteral":
      return shapeOfMembers(node.members);
    case "TSInterfaceDeclaration":
      if (node.extends?.length || node.typeParameters) break;
      return [node.id.name, shapeOfMembers(node.body.body)];
    case "TSTypeAliasDeclaration":
      if (node.typeParameters) break;
      return [node.id.name, shapeOf(node.typeAnnotation)];
    case "TSPropertySignature": {
      const { optional, readonly, typeAnnotation } = node;
      return [keyOf(node), !!optional, !!readonly, typeAnnotation && shapeOf(typeAnnotation)];
    }
    case "ObjectExpression": {
      const properties = node.properties.filter((property) => !isSnapshot(property));
      const hasSpread = properties.some(({ type }) => type === "SpreadElement");
      return [node.type, hasSpread ? properties.map(shapeOf) : inAnyOrder(properties)];
    }
    case "ObjectProperty": {
      const [key, text] = [keyOf(node), textIn(node.value)];
      const isManifest = typeof key === "string" && hasManifestExtension(key) && text !== undefined;
      return [key, isManifest ? meaningOfManifest(key, text) : shapeOf(node.value)];
    }
    case "ArrowFunctionExpression":
      return fieldsOf(calleeBehind(node) ?? node);
    case "MemberExpression":
      return [node.type, shapeOf(node.object), keyOf({ ...node, key: node.property })];
  }
  return textIn(node) ?? fieldsOf(node);
}

/** The library checks for itself whether a bundle's snapshot is current, and can do without it. */
function isSnapshot(property: Node): boolean {
  const key = property.type === "ObjectProperty" ? property.key : undefined;
  const [name] = key?.type === "CallExpression" ? key.arguments : [];
  return name !== undefined && textIn(name)?.startsWith(SNAPSHOT_PREFIX) === true;
}

function fieldsOf(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return String(value);
  const shapeOfField = (field: unknown): unknown => {
    if (Array.isArray(field)) return field.map(shapeOfField);
    const isNode = typeof field === "object" && field !== null && "type" in field;
    return isNode ? shapeOf(field as Node) : fieldsOf(field);
  };
  return Object.entries(value)
    .filter(([name, field]) => !SPELLING.test(name) && field !== undefined && field !== null)
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([name, field]) => [name, shapeOfField(field)]);
}

/** `(...given) => cell(...given)` says no more than `cell`. */
function calleeBehind({ params: [rest], body }: ArrowFunctionExpression): Node | undefined {
  if (rest?.type !== "RestElement" || body.type !== "CallExpression") return undefined;
  const [spread, other] = body.arguments;
  const handsOn =
    spread?.type === "SpreadElement" && nameOf(spread.argument) === nameOf(rest.argument);
  return handsOn && !other ? body.callee : undefined;
}

function membersOf(type: Node, kind: "TSUnionType" | "TSIntersectionType"): Node[] {
  if (type.type === "TSParenthesizedType") return membersOf(type.typeAnnotation, kind);
  return type.type === kind ? type.types.flatMap((one) => membersOf(one, kind)) : [type];
}

/** `{ [key: string]: T }` is `Record<string, T>`. */
function shapeOfMembers(members: readonly TSTypeElement[]): unknown {
  const [only, other] = members;
  if (only?.type !== "TSIndexSignature" || other) return ["{}", inAnyOrder(members)];
  const types = [only.parameters[0]?.typeAnnotation, only.typeAnnotation].map(
    (it) => it?.type === "TSTypeAnnotation" && shapeOf(it.typeAnnotation),
  );
  return ["Record", ...types];
}

function inAnyOrder(nodes: readonly Node[]): unknown[] {
  const shapes = new Map(nodes.map(shapeOf).map((shape) => [JSON.stringify(shape), shape]));
  return [...shapes.keys()].sort().map((text) => shapes.get(text));
}

function keyOf({ key, computed }: { key: Node; computed?: boolean | null }): unknown {
  if (key.type === "NumericLiteral") return String(key.value);
  return (computed ? textIn(key) : nameOf(key)) ?? shapeOf(key);
}

function textIn(node: Node): string | undefined {
  if (node.type === "StringLiteral") return node.value;
  const isPlain = node.type === "TemplateLiteral" && node.expressions.length === 0;
  return isPlain ? node.quasis[0]?.value.cooked : undefined;
}

/** A bundle holds the manifests' text, and a formatter lays those out too. */
function meaningOfManifest(file: string, text: string): string {
  const { root, complete } = readTree({ file, text: text.replaceAll("\r\n", "\n") });
  if (!complete) return text;
  return JSON.stringify(root, (name, value: unknown) => {
    if (["source", "start", "end"].includes(name)) return undefined;
    return typeof value === "number" ? String(value) : value;
  });
}
