import type { Connection, TextDocumentPositionParams, TextDocuments } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Status } from "../authoring/status-shape.js";
import { fileIn, type Project } from "../project/project.js";
import { definitionOf } from "./definition.js";
import { hoverOver } from "./hover.js";
import { type Naming, namingAt } from "./names.js";
import { pathOf } from "./paths.js";
import type { Workspace } from "./workspace.js";

interface Found {
  project: Project;
  status: Status | undefined;
  naming: Naming;
}

/** Answers the requests that are about a place in a manifest. Each feature has a file of its own. */
export function answerAtCursor(
  connection: Connection,
  workspace: Workspace,
  documents: TextDocuments<TextDocument>,
): void {
  function find({
    textDocument: { uri },
    position,
  }: TextDocumentPositionParams): Found | undefined {
    const path = pathOf(uri);
    const offset = documents.get(uri)?.offsetAt(position);
    if (path === undefined || offset === undefined) return undefined;
    const { project, status } = workspace.projectOf(path) ?? {};
    const naming = project && namingAt(project.catalog, fileIn(project.root, path), offset);
    return naming && { project, status, naming };
  }

  connection.onDefinition((params) => {
    const found = find(params);
    return found ? definitionOf(found.project, found.naming) : null;
  });
  connection.onHover((params) => {
    const found = find(params);
    return found ? hoverOver(found.naming, found.status) : null;
  });
}
