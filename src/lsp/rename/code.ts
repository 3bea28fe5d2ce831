// A rename in the project's TypeScript and JavaScript. The generated types say what is renamed: they
// are written for the manifests as they are and as they will be, and the two are compared.
import { join } from "node:path";
import type * as TypeScript from "typescript";
import { isCode } from "../../project/project-files.js";
import { fileIn, type Project } from "../../project/project.js";
import { programOf, type Compiler } from "../../project/source-types/program.js";
import { bundleFileOf } from "../../scaffold/bundle.js";
import { pascalCase } from "../../schema/typescript.js";
import type { Source, Span } from "../../syntax/source.js";
import type { OpenFile } from "../cursor.js";
import { hasKey } from "../keys.js";
import { changesOfKey } from "./code-keys.js";
import { changesOfLabel } from "./code-labels.js";
import { editsOfTypeNames } from "./code-types.js";
import type { Changes, Code, Differences } from "./code-view.js";
import type { GeneratedFile } from "./generated.js";
import { LIBRARY_FILE, libraryTypesOf } from "./library-types.js";
import type { Renaming } from "./plan.js";
import { USES_LIBRARY } from "./unfollowed.js";
import { writtenFilesOf } from "./written-files.js";

const NONE: Changes = { edits: [], leftovers: [] };
const USES_CONTRACT = /\.contract(\.[jt]s)?["']/;

export function changesInCode(
  { open, project }: OpenFile,
  after: Project,
  generated: readonly GeneratedFile[],
  renaming: Renaming,
): Changes {
  const { kind, old, name } = renaming;
  if (kind === "step") return NONE;
  const { root, settings } = project;
  const library = { before: libraryTypesOf(project), after: libraryTypesOf(after) };
  const types = [...generated.filter((it) => isCode(it.file)), { file: LIBRARY_FILE, ...library }];
  const changed: GeneratedFile[] = types.filter(({ before, after }) => before !== after);
  const cells = changed.flatMap(({ cell }) => cell ?? []);
  const own = new Set(cells.flatMap(({ files }) => [files.source, files.test]));
  const overlay = new Map(types.map(({ file, before }) => [join(root, file), before]));
  const word = kind === "schema" ? pascalCase(old) : old;
  const sources = [...new Set([...own, ...writtenFilesOf(project).filter(isCode)])]
    .filter((file) => !overlay.has(join(root, file)) && file !== bundleFileOf(project))
    .flatMap((file): Source[] => {
      const text = open.textOf(join(root, file));
      if (text === undefined) return [];
      const hasOurTypes = own.has(file) || USES_LIBRARY.test(text) || USES_CONTRACT.test(text);
      const mayMatter = hasOurTypes || text.includes(word);
      return mayMatter ? [{ file, text }] : [];
    });
  const [first] = sources;
  if (!first || changed.length === 0) return NONE;

  for (const { file, text } of sources) overlay.set(join(root, file), text);
  const typed = programOf(join(root, first.file), undefined, {
    roots: [...sources, ...changed].map(({ file }) => join(root, file)),
    textOf: (path) => overlay.get(path),
    packages: { mycelium: [join(root, LIBRARY_FILE)] },
  });
  const { ts, program } = typed;
  const treeOf = (file: string): TypeScript.SourceFile | undefined =>
    program.getSourceFile(join(root, file));
  const byTree = new Map(sources.map((source) => [treeOf(source.file), source]));
  const fileOf = (node: TypeScript.Node): string => fileIn(root, node.getSourceFile().fileName);
  const { resources, fakes, tests, workflowTests } = settings.paths;
  const code: Code = {
    ...typed,
    trees: sources.flatMap(({ file }) => treeOf(file) ?? []),
    cells,
    treeOf,
    fileOf,
    spanOf: (node): Span => {
      const source = byTree.get(node.getSourceFile()) ?? first;
      return { source, start: node.getStart(), end: node.getEnd() };
    },
    isOwn: (node) => own.has(fileOf(node)),
    isTest: (node) =>
      /\.(test|spec)\.\w+$/.test(fileOf(node)) ||
      [tests, workflowTests].some((folder) => fileOf(node).startsWith(`${folder}/`)),
    runsWorkflow: (node) =>
      USES_LIBRARY.test(node.getSourceFile().text) || fileOf(node).startsWith(`${workflowTests}/`),
    isEditable: (node) =>
      byTree.has(node.getSourceFile()) && ![resources, fakes].includes(fileOf(node)),
  };
  const differences: Differences = { keys: [], values: [], types: new Map() };
  for (const { file, after } of changed) {
    const tree = treeOf(file);
    const next = ts.createSourceFile(file, after, ts.ScriptTarget.Latest);
    if (tree) compare(ts, tree, next, { old, name }, differences);
  }
  if (kind === "key") {
    const isIn = ({ catalog }: Project): boolean =>
      catalog.workflows().some((it) => hasKey(it, old));
    return changesOfKey(code, differences.keys, renaming, isIn(project) && !isIn(after));
  }
  if (kind === "label") return changesOfLabel(code, differences.values, old, name);
  return { edits: editsOfTypeNames(code, differences.types), leftovers: [] };
}

function compare(
  ts: Compiler,
  before: TypeScript.Node,
  after: TypeScript.Node,
  names: Pick<Renaming, "old" | "name">,
  found: Differences,
): void {
  const textOf = (node: TypeScript.Node | undefined): string | undefined =>
    node && (ts.isIdentifier(node) || ts.isStringLiteral(node)) ? node.text : undefined;
  if (ts.isTypeLiteralNode(before) && ts.isTypeLiteralNode(after)) {
    const named = (name?: string): TypeScript.TypeElement | undefined =>
      after.members.find((it) => textOf(it.name) === name);
    for (const member of before.members) {
      const same = named(textOf(member.name));
      const renamed = !same && textOf(member.name) === names.old ? named(names.name) : undefined;
      if (renamed) found.keys.push(member);
      const next = same ?? renamed;
      if (next) compare(ts, member, next, names, found);
    }
    return;
  }
  const [was, is] = [textOf(before), textOf(after)];
  if (was !== is && is !== undefined) {
    const { parent } = before;
    const holder = ts.findAncestor(before, ts.isPropertySignature);
    if (ts.isLiteralTypeNode(parent) && holder) found.values.push(holder);
    if (
      ts.isTypeAliasDeclaration(parent) ||
      (ts.isExportSpecifier(parent) && parent.name === before)
    )
      found.types.set(parent, is);
  }
  const partsOf = (node: TypeScript.Node): TypeScript.Node[] => {
    const parts: TypeScript.Node[] = [];
    ts.forEachChild(node, (part) => void parts.push(part));
    return parts.filter((part) => !ts.isImportDeclaration(part));
  };
  const next = partsOf(after);
  partsOf(before).forEach((part, at) => next[at] && compare(ts, part, next[at], names, found));
}
