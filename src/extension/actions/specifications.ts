// The files that go with a message to the conductor: those that it names, and those that are attached.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import * as vscode from "vscode";
import { fileIn } from "../../system/file-names.js";
import { asLabel } from "../text.js";
import { answerTo, endWith } from "./action.js";

const EXTENSIONS = ["md", "markdown", "mdx", "txt", "rst", "adoc"];
const PROSE_FILE = new RegExp(`\\.(${EXTENSIONS.join("|")})$`, "i");
/** A text in quotes, or a word. */
const NAME = /"([^"\n]+)"|`([^`\n]+)`|([^\s"`(),;]+)/g;

/** A name after an @ counts even where there is no such file, so that a slip in it is refused. */
export function specificationsIn(message: string, root: string): string[] {
  return [...message.matchAll(NAME)].flatMap(([, quoted, ticked, word]) => {
    const name = (quoted ?? ticked ?? word ?? "").replace(/#.*|[.:!?']+$/g, "");
    const file = name.replace(/^[@']/, "");
    if (!PROSE_FILE.test(file)) return [];
    const isThere = statSync(resolve(root, file), { throwIfNoEntry: false })?.isFile();
    return isThere || name.startsWith("@") ? file : [];
  });
}

export async function askForSpecifications(root: string): Promise<string[]> {
  const pattern = new vscode.RelativePattern(vscode.Uri.file(root), `**/*.{${EXTENSIONS.join()}}`);
  const found = await vscode.workspace.findFiles(pattern, "**/{node_modules,.*}/**");
  const files = found.map(({ fsPath }) => fileIn(root, fsPath)).sort();
  if (files.length === 0) {
    endWith("info", "Save the specification in this project first, as Markdown or plain text.");
  }
  const items = files.map((file) => ({ label: asLabel(file), file }));
  const picked = await answerTo(
    vscode.window
      .showQuickPick(items, {
        title: "Design from a Specification",
        placeHolder: "Tick the files that say what the application should do",
        canPickMany: true,
        ignoreFocusOut: true,
      })
      .then((ticked) => (ticked?.length ? ticked : undefined)),
  );
  return picked.map(({ file }) => file);
}
