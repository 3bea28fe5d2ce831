// In a file that `impl` names, a worker owns one function and the helpers that only it uses.
import type { ImportDeclaration, Node } from "@babel/types";
import { DEFAULT_EXPORT } from "../manifest/read-impl.js";
import { isExportedInPlace, partsOfExport } from "./cell-code.js";
import { nameOf } from "./source/syntax-tree.js";
import {
  exportsBy,
  importOnly,
  mentionsOf,
  onlyExports,
  partsNeededBy,
  topLevelOf,
  writtenIn,
  type Part,
  type TopLevel,
} from "./source/top-level.js";

/** A file, divided between one export and all the rest. */
interface Division extends TopLevel {
  readonly own: readonly Part[];
  readonly others: readonly Part[];
}

function divide(text: string, name: string): Division | undefined {
  const file = topLevelOf(text);
  if (!file) return undefined;
  const roots = partsOfExport(file, name);
  const local = file.exports.get(name) ?? "";
  const reached = new Set(partsNeededBy(file, roots));
  const exported = new Set(file.exports.values());
  const foreign = file.parts.filter(
    (part) =>
      !reached.has(part) ||
      part.names.length === 0 ||
      part.names.some((it) => it !== local && exported.has(it)),
  );
  const others = partsNeededBy(file, foreign, [local]);
  const taken = new Set(others);
  return { ...file, own: file.parts.filter((part) => !taken.has(part)), others };
}

/** Whether a file has no statement but those of this export, and imports. */
export function holdsOnly(text: string, name: string): boolean {
  return divide(text, name)?.others.length === 0;
}

/** What a new version of a file does beyond this export, each as words that follow "It". */
export function trespassesIn(before: string, after: string, name: string): string[] {
  const [old, now] = [divide(before, name), divide(after, name)];
  if (!old || before === after) return [];
  if (!now) return ["left the file with a syntax error"];

  const [mentioned, known] = [mentionsOf(old.others), bindingsOf(old)];
  const ownNames = new Set(old.own.flatMap(({ names }) => names));
  const foreignNames = new Set(old.others.flatMap(({ names }) => names));
  const found: string[] = [];
  const texts = now.parts.map(({ node }) => writtenIn(now, node));
  const kept = new Set<Part | undefined>();
  let last = -1;
  for (const part of old.others) {
    const at = texts.indexOf(writtenIn(old, part.node), last + 1);
    if (at < 0) found.push(`changed, moved or removed ${titleOf(old, part)}`);
    else kept.add(now.parts[(last = at)]);
  }
  for (const part of now.parts.filter((it) => !kept.has(it))) {
    const [taken] = part.names.filter((it) => mentioned.has(it) && !ownNames.has(it));
    if (found.length > 0) break;
    if (part.names.length === 0)
      found.push(`added ${titleOf(now, part)}, which runs for the whole file`);
    else if (taken && (foreignNames.has(taken) || !known.has(taken)))
      found.push(`declared ${taken}, a name that other code there uses`);
  }
  const bindings = bindingsOf(now);
  for (const used of mentioned) {
    if (known.get(used) !== bindings.get(used) && !foreignNames.has(used) && found.length === 0)
      found.push(`changed what ${used} stands for, which other code there uses`);
  }
  const [had, has] = [interfaceOf(old, name), interfaceOf(now, name)];
  if (found.length > 0) return found;
  const comments = new Set(commentsOf(now).map((comment) => writtenIn(now, comment)));
  const lost = commentsOf(old)
    .filter((comment) => !old.own.some(({ node }) => isWithin(comment, extentOf(old, node))))
    .map((comment) => writtenIn(old, comment))
    .filter((comment) => !comments.has(comment));
  return [
    ...had.filter((it) => !has.includes(it)).map((it) => `removed ${it}`),
    ...has.filter((it) => !had.includes(it)).map((it) => `added ${it}`),
    ...lost.map((comment) => `removed the comment ${firstLineOf(comment)}`),
  ];
}

/**
 * `onto`, with this export and its helpers as they are in `from`. All else stays as it is in `onto`.
 * Undefined where either cannot be read, or `from` lacks the export.
 */
export function withExportOf(from: string, onto: string, name: string): string | undefined {
  const [source, target] = [divide(from, name), divide(onto, name)];
  const roots = source ? partsOfExport(source, name) : [];
  if (!source || !target || roots.length === 0) return undefined;

  const staying = new Set(target.others.flatMap(({ names }) => names));
  const moving = partsNeededBy(source, roots, [...staying]).filter(({ names }) => names.length > 0);
  const local = source.exports.get(name) ?? name;
  const code = moving.map(({ node }) => writtenIn(source, extentOf(source, node)));
  const isListed = !isExportedInPlace(roots, name);
  const listing = target.program.body.find(
    (node) => onlyExports(node) && exportsBy(node).some(([exported]) => exported === name),
  );
  const keepsListing = listing !== undefined && isListed && target.exports.get(name) === local;
  if (isListed && !keepsListing) code.push(exportStatement(local, name));

  const place = target.own.findLast(({ names }) => names.includes(target.exports.get(name) ?? ""));
  const edits: Edit[] = target.own.map((part) => ({
    ...extentOf(target, part.node),
    text: part === place ? code.join("\n\n") : "",
  }));
  if (listing && !keepsListing) edits.push(editOf(listing, withoutExport(target, listing, name)));
  edits.push(...importEdits(source, target, moving));
  if (!place) {
    const end = onto.trimEnd().length;
    edits.push({ start: end, end: onto.length, text: `\n\n${code.join("\n\n")}\n` });
  }
  return edited(onto, edits);
}

/** The names that `from` has given to helpers of this export, and `onto` to something else, since `base`. */
export function clashesBetween(base: string, from: string, onto: string, name: string): string[] {
  const [old, source, target] = [topLevelOf(base), divide(from, name), divide(onto, name)];
  if (!old || !source || !target) return [];
  const meaningIn = (file: TopLevel, it: string): string | undefined => {
    const part = file.parts.find(({ names }) => names.includes(it));
    return part ? writtenIn(file, part.node) : bindingsOf(file).get(it);
  };
  const [foreign, known] = [mentionsOf(target.others), bindingsOf(old)];
  return [...mentionsOf(source.own)].filter(
    (it) => foreign.has(it) && !known.has(it) && meaningIn(source, it) !== meaningIn(target, it),
  );
}

/** Whether each statement of a file, but for its imports, is in a later version letter for letter. */
export function keepsParts(before: string | undefined, after: string): boolean {
  const file = topLevelOf(before ?? "");
  const text = after.replaceAll("\r\n", "\n");
  return file?.parts.every(({ node }) => text.includes(writtenIn(file, node))) ?? false;
}

/** Whether two versions of a file differ in nothing but their order, their comments and the names that they import. */
export function hasSameParts(...texts: [string, string]): boolean {
  const [one, other] = texts.map(topLevelOf).map((file) => {
    if (!file) return undefined;
    return [...file.parts.map(({ node }) => writtenIn(file, node)), ...interfaceOf(file, "")]
      .sort()
      .join("\n");
  });
  return one !== undefined && one === other;
}

function importEdits(source: TopLevel, target: Division, moving: readonly Part[]): Edit[] {
  const [wanted, foreign, dropped] = [moving, target.others, target.own].map(mentionsOf);
  const [theirs, ours] = [bindingsOf(source), bindingsOf(target)];
  const listed = new Set(target.program.body.flatMap(exportsBy).map(([, local]) => local));
  const stays = (it: string): boolean =>
    foreign?.has(it) === true ||
    listed.has(it) ||
    (wanted?.has(it) ? theirs.get(it) === ours.get(it) : !dropped?.has(it));
  const isNew = (it: string): boolean => wanted?.has(it) === true && !(ours.has(it) && stays(it));
  const added = source.imports
    .filter(({ specifiers }) => specifiers.length > 0)
    .map((node) => importOnly(source, node, isNew))
    .filter(Boolean)
    .join("\n");
  const edits = target.imports.map((node) => editOf(node, importOnly(target, node, stays)));
  const last = edits.at(-1);
  if (added === "") return edits;
  if (last) return edits.with(-1, { ...last, text: `${last.text}\n${added}`.trimStart() });
  const [first] = target.program.body;
  const header = first?.leadingComments?.findLast(({ value }) => FILE_HEADER.test(value));
  if (header) return [{ start: header.end ?? 0, end: header.end ?? 0, text: `\n${added}` }];
  const top = first ? extentOf(target, first).start : target.text.trimEnd().length;
  return [{ start: top, end: top, text: first ? `${added}\n\n` : `\n${added}` }];
}

/** A comment that counts only at the top of a file. */
const FILE_HEADER = /^[/!]|@(ts-nocheck|license|\w+-environment)|eslint-disable\s|SPDX-|Copyright/;

/** For each name at the top of a file: where it is imported from, or that it is declared there. */
export function bindingsOf({ imports, parts }: TopLevel): Map<string, string> {
  const imported = ({ specifiers, source, importKind }: ImportDeclaration): [string, string][] =>
    specifiers.map((it) => {
      const isNamed = it.type === "ImportSpecifier";
      const isType = importKind === "type" || (isNamed && it.importKind === "type");
      return [
        it.local.name,
        `${isType} ${isNamed ? nameOf(it.imported) : it.type} ${source.value}`,
      ];
    });
  const declared = parts.flatMap(({ names }) => names.map((it) => [it, "here"] as const));
  return new Map([...imports.flatMap(imported), ...declared]);
}

/** What the file gives to other files and does as it loads, apart from this export. */
function interfaceOf(file: TopLevel, name: string): string[] {
  const { body, directives } = file.program;
  const bindings = bindingsOf(file);
  const exports = body.flatMap((node) =>
    exportsBy(node)
      .filter(([exported]) => exported !== name)
      .map(([exported, local = ""]) => {
        const isHere = bindings.get(local) === "here";
        if (isHere) return `the export ${exported === local ? local : `${local} as ${exported}`}`;
        const from = "source" in node && node.source?.value;
        return `the export ${exported} from ${from || bindings.get(local)?.split(" ").at(-1)}`;
      }),
  );
  const whole = [
    ...directives,
    ...body.filter(({ type }) => type === "ExportAllDeclaration"),
    ...file.imports.filter(({ specifiers }) => specifiers.length === 0),
  ];
  return [...exports, ...whole.map((node) => writtenIn(file, node))];
}

export function exportStatement(local: string, name: string): string {
  if (name === DEFAULT_EXPORT) return `export default ${local};`;
  return `export { ${local === name ? name : `${local} as ${name}`} };`;
}

function withoutExport(file: TopLevel, listing: Node, name: string): string {
  const specifiers = listing.type === "ExportNamedDeclaration" ? listing.specifiers : [];
  const kept = specifiers.filter(({ exported }) => nameOf(exported) !== name);
  return kept.length > 0 ? `export { ${kept.map((it) => writtenIn(file, it)).join(", ")} };` : "";
}

interface Extent {
  readonly start: number;
  readonly end: number;
}

interface Edit extends Extent {
  readonly text: string;
}

function editOf({ start, end }: Node, text: string): Edit {
  return { start: start ?? 0, end: end ?? 0, text };
}

/** Keeps the file's line ends, and leaves no gap where something is taken out. */
function edited(text: string, edits: readonly Edit[]): string {
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  return edits
    .toReversed()
    .toSorted((one, other) => other.start - one.start || other.end - one.end)
    .reduce((result, { start, end, text: put }) => {
      const [head, tail] = [result.slice(0, start), result.slice(end)];
      if (put !== "") return head + put.replaceAll("\n", lineEnd) + tail;
      return head + tail.replace(/(^|\n\r?\n)$/.test(head) ? /^\s*\n/ : /^\r?\n/, "");
    }, text);
}

/** A statement with the comments that stand right above it, and the one that ends its line. */
function extentOf({ text }: TopLevel, node: Node): Extent {
  let [start, end] = [node.start ?? 0, node.end ?? 0];
  for (const comment of (node.leadingComments ?? []).toReversed()) {
    const isAlone =
      text.slice(text.lastIndexOf("\n", comment.start) + 1, comment.start).trim() === "";
    if (!isAlone || /\n\s*\n/.test(text.slice(comment.end, start))) break;
    start = comment.start ?? start;
  }
  const [after] = node.trailingComments ?? [];
  if (after && !text.slice(end, after.start).includes("\n")) end = after.end ?? end;
  return { start, end };
}

/** Those between the statements. */
function commentsOf({ program }: TopLevel): Extent[] {
  const comments = program.body.flatMap((it) => [it.leadingComments, it.trailingComments]);
  return [...new Set([...comments, program.innerComments].flatMap((some) => some ?? []))].map(
    ({ start = 0, end = 0 }) => ({ start, end }),
  );
}

function isWithin(inner: Extent, outer: Extent): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function titleOf(file: TopLevel, { names, node }: Part): string {
  return names.join(", ") || firstLineOf(writtenIn(file, node));
}

function firstLineOf(text: string): string {
  return JSON.stringify(text.replace(/\n.*/s, " …"));
}
