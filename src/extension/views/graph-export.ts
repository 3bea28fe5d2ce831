import { extname, join } from "node:path";
import * as vscode from "vscode";
import { toDot } from "../../graph/dot.js";
import type { FromGraph } from "../../graph/from-graph.js";
import { toMermaid } from "../../graph/mermaid.js";
import type { ShowPicture, ToGraph } from "../../graph/messages.js";
import { messageOf } from "../../syntax/words.js";
import { slugOf } from "../../system/slug.js";
import { notify } from "../notify.js";

type AsShown = Extract<FromGraph, { type: "export" }>;

interface Format {
  readonly title: string;
  readonly write: (message: ShowPicture, shown: AsShown) => string | Promise<string>;
}

/** By the extension of the file. The first two hold what is shown, and the others the workflow alone. */
const FORMATS = new Map<string, Format>([
  ["svg", { title: "Picture", write: (_message, { svg }) => svg }],
  ["html", { title: "Page to explore", write: writePage }],
  ["mmd", { title: "Mermaid", write: ({ picture }) => toMermaid(picture) }],
  ["dot", { title: "Graphviz", write: ({ picture }) => toDot(picture) }],
  ["json", { title: "JSON", write: ({ picture }) => JSON.stringify(picture, null, 2) }],
]);

/** Asks where to save the graph. The name of the file says in which format. */
export async function saveGraph(root: string, message: ToGraph, shown: AsShown): Promise<void> {
  if (message.type !== "show") return;
  const uri = await vscode.window.showSaveDialog({
    title: "Export Graph",
    saveLabel: "Export",
    defaultUri: vscode.Uri.file(join(root, `${slugOf(message.picture.id)}.svg`)),
    filters: Object.fromEntries([...FORMATS].map(([extension, { title }]) => [title, [extension]])),
  });
  if (!uri) return;
  const format = FORMATS.get(extname(uri.path).slice(1).toLowerCase());
  if (!format) {
    const endings = [...FORMATS.keys()].map((extension) => `.${extension}`);
    notify("warning", `Nothing was saved. End the file's name in one of ${endings.join(", ")}.`);
    return;
  }
  try {
    const text = await format.write(message, shown);
    await vscode.workspace.fs.writeFile(uri, new TextEncoder().encode(`${text}\n`));
    notify("info", `Saved ${vscode.workspace.asRelativePath(uri)}.`);
  } catch (error) {
    notify("warning", `The graph could not be saved: ${messageOf(error)}`);
  }
}

async function writePage(message: ShowPicture, { folds }: AsShown): Promise<string> {
  const { pageOf } = await import("../../commands/graph.js");
  const { cells, scenarios, run } = message;
  return pageOf(message, { cells, scenarios, run, folds });
}
