import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { RenameFile, TextDocumentEdit, type WorkspaceEdit } from "vscode-languageserver";
import { filesOfCell } from "../project/cell-files.js";
import type { OpenFile } from "./cursor.js";
import { CannotEdit, replace, type Edit } from "./edits/forms.js";
import { uriOf } from "./paths.js";
import { workspaceEditOf } from "./places.js";

const RELATIVE_IMPORT = /(?<=\b(?:from|import|require|mock)\s*\(?\s*["'])\.\.?\/[^"'\n]+/g;

/**
 * A cell's files are named after its id, so they follow it, and their imports still lead where they
 * did. Other languages name a module in ways that only their own tools know: those files stay.
 */
export function withFilesMoved(
  { open, project }: OpenFile,
  edit: WorkspaceEdit,
  id: string,
  name: string,
): WorkspaceEdit {
  const { root, settings } = project;
  const cell = open.cells().get(id);
  if (!cell || cell.language) return edit;
  const renamed = filesOfCell(settings, name, cell.contracts[0].step.cell.impl);
  const moves = (["contract", "source", "test"] as const)
    .map((role) => ({ from: cell.files[role], to: renamed[role] }))
    .filter(({ from, to }) => !cell.impl || from !== to);
  const present = moves.filter(({ from }) => existsSync(join(root, from)));
  if (present.length === 0) return edit;
  const taken = present.find(({ to }) => existsSync(join(root, to)));
  if (taken) throw new CannotEdit(`${taken.to} is there already. Move it away first.`);

  const imports = present.flatMap((move) => {
    return importsAfter(move, open.textOf(join(root, move.from)) ?? "", moves);
  });
  const changes = { ...edit.changes, ...workspaceEditOf(root, imports).changes };
  const uri = (file: string): string => uriOf(join(root, file));
  return {
    documentChanges: [
      ...Object.entries(changes).map(([uri, edits]) => {
        return TextDocumentEdit.create({ uri, version: null }, edits);
      }),
      ...present.map(({ from, to }) => RenameFile.create(uri(from), uri(to))),
    ],
  };
}

interface Move {
  readonly from: string;
  readonly to: string;
}

function importsAfter({ from, to }: Move, text: string, moves: readonly Move[]): Edit[] {
  const source = { file: from, text };
  const stemOf = (file: string): string => file.replace(/\.[cm]?[jt]s$/, "");
  return [...text.matchAll(RELATIVE_IMPORT)].flatMap(({ 0: specifier, index: start }) => {
    const old = posix.join(posix.dirname(from), specifier);
    const moved = moves.find((move) => stemOf(move.from) === stemOf(old));
    const target = moved ? stemOf(moved.to) + old.slice(stemOf(old).length) : old;
    const way = posix.relative(posix.dirname(to), target).replace(/^(?!\.\.\/)/, "./");
    return way === specifier ? [] : replace({ source, start, end: start + specifier.length }, way);
  });
}
