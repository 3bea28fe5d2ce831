// Hover, definition and completion on what a `$from` names. None of the project's code is run.
import { readdirSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import {
  CompletionItemKind,
  MarkupKind,
  type CompletionItem,
  type Hover,
  type Location,
} from "vscode-languageserver";
import { declarationsIn } from "../project/source-types/changes.js";
import { fromUsesIn, parseReference, type FromUse } from "../schema/from.js";
import { TypeWriter } from "../schema/typescript.js";
import { leavesRepository } from "../system/boundary.js";
import { bullets, code, fenced, paragraphs } from "../system/markdown.js";
import { readSourceText } from "../system/text-file.js";
import type { Cursor } from "./cursor.js";
import { lineBefore } from "./edits/forms.js";
import { placeOf, rangeOf } from "./places.js";

function useAt({ project: { catalog }, file, offset }: Cursor): FromUse | undefined {
  const { kind, root } = catalog.documentIn(file) ?? {};
  return fromUsesIn(kind && root).find(({ span }) => span.start <= offset && offset <= span.end);
}

export function sourceTypeHoverAt(cursor: Cursor): Hover | undefined {
  const use = useAt(cursor);
  const schema = use && cursor.project.catalog.sourceTypes().schemaOf(use.reference);
  if (!use || typeof schema !== "object") return undefined;
  const writer = new TypeWriter();
  writer.type(schema);
  const { notCarried = [] } = schema.origin ?? {};
  const value = paragraphs(
    fenced(writer.declarations().join("\n\n"), "ts"),
    notCarried.length > 0 && `Not carried over:\n${bullets(notCarried.map(code))}`,
  );
  return { contents: { kind: MarkupKind.Markdown, value }, range: rangeOf(use.span) };
}

export function sourceTypeDefinitionAt(cursor: Cursor): Location | undefined {
  const { root, catalog } = cursor.project;
  const written = useAt(cursor)?.reference ?? "";
  const reference = parseReference(written);
  if (!reference) return undefined;
  const type = catalog.sourceTypes().stored.get(written);
  // A file that only passes the name on comes after the one that declares it.
  const files = [type?.file ?? reference.module, ...Object.keys(type?.files ?? {})];
  const offsetIn = (file: string): number | undefined =>
    declarationsIn(root, file)?.offsetOf(reference.name);
  const file =
    files.find((it) => offsetIn(it) !== undefined) ?? files.find((it) => declarationsIn(root, it));
  if (file === undefined) return undefined;
  const [start, text] = [offsetIn(file) ?? 0, readSourceText(join(root, file)) ?? ""];
  return placeOf(root, { source: { file, text }, start, end: start });
}

const TYPED = /(?:\$from["']?\s*:?\s+["']?|\$from":"|\bFrom<\\?["'])([^\s"'{}]*)$/;

/** Folders and files, and after the `#` a file's exports. */
export function sourceTypeCompletionsAt(cursor: Cursor): CompletionItem[] | undefined {
  const { project, offset } = cursor;
  const { kind, source } = project.catalog.documentIn(cursor.file) ?? {};
  const typed = kind && source && TYPED.exec(lineBefore(source, offset))?.[1];
  if (!source || typed === undefined) return undefined;
  const [word = ""] = /[^/#]*$/.exec(typed) ?? [];
  const [rest = ""] = /^[\w$.-]*/.exec(source.text.slice(offset, offset + 200)) ?? [];
  const range = rangeOf({ source, start: offset - word.length, end: offset + rest.length });
  const item = (label: string, kind: CompletionItemKind): CompletionItem => {
    return { label, kind, textEdit: { range, newText: label } };
  };
  const before = typed.slice(0, typed.length - word.length);
  if (before.endsWith("#")) {
    const names = declarationsIn(project.root, before.slice(0, -1))?.exportNames() ?? [];
    return names.map((name) => item(name, CompletionItemKind.Struct));
  }
  return entriesIn(project.root, before).map((name) =>
    item(name, name.endsWith("/") ? CompletionItemKind.Folder : CompletionItemKind.File),
  );
}

function entriesIn(root: string, folder: string): string[] {
  if (leavesRepository(root)(posix.normalize(folder))) return [];
  try {
    return readdirSync(resolve(root, folder), { withFileTypes: true })
      .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
      .flatMap((entry) => {
        if (entry.isDirectory()) return `${entry.name}/`;
        return /\.[cm]?[jt]sx?$/.test(entry.name) ? entry.name : [];
      });
  } catch {
    // The path is half-typed.
    return [];
  }
}
