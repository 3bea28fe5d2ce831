import * as vscode from "vscode";
import { fileIn } from "../system/file-names.js";
import type { Projects } from "./projects.js";

const KIND = vscode.CodeActionKind.Refactor.append("mycelium").append("adopt");

/** Offers `adopt` on the head of an exported function that is no cell yet. */
export function offerAdoption(projects: Projects): vscode.Disposable {
  async function provideCodeActions(
    document: vscode.TextDocument,
    { start }: vscode.Range,
  ): Promise<vscode.CodeAction[]> {
    const [place] = (projects.outlines ?? [])
      .map(({ root }) => ({ root, file: fileIn(root, document.uri.fsPath) }))
      .filter(
        ({ file }) => !/^\.\.\/|(^|\/)node_modules\/|\.(d|test|spec|contract)\.\w+$/.test(file),
      )
      .sort((one, other) => other.root.length - one.root.length);
    if (!place) return [];
    const { exportedFunctionsOf, topLevelOf } = await import("../project/source/top-level.js");
    const code = topLevelOf(document.getText());
    const offset = document.offsetAt(start);
    const found =
      code &&
      exportedFunctionsOf(code).find(({ head }) => head.start <= offset && offset <= head.end);
    if (!found) return [];
    const { root, file } = place;
    const line = document.positionAt(found.head.start).line + 1;
    const cells = projects
      .cells()
      .filter((cell) => cell.root === root && cell.files.source === file);
    if (cells.some((cell) => (cell.line ?? line) === line)) return [];
    const { printImpl } = await import("../manifest/read-impl.js");
    const action = new vscode.CodeAction("Mycelium: Put this function under a contract", KIND);
    const subject = { root, function: printImpl({ file, name: found.name }) };
    action.command = { title: action.title, command: "mycelium.adopt", arguments: [subject] };
    return [action];
  }
  return vscode.languages.registerCodeActionsProvider(
    { scheme: "file", pattern: "**/*.{ts,mts,js,mjs}" },
    { provideCodeActions },
    { providedCodeActionKinds: [KIND] },
  );
}
