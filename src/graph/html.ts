import type { ShowPicture } from "./messages.js";
import { graphPolicy } from "./policy.js";
import { escapeMarkup } from "./svg.js";
import type { ViewModel } from "./view-model.js";

/** The built graph view: the texts of dist/webview/graph.js and graph.css, and of ELK's worker. */
export interface ViewFiles {
  readonly script: string;
  readonly style: string;
  readonly engine: string;
}

/** What lies over the picture, and how it is folded. */
export type Shown = Partial<Pick<ShowPicture, "run" | "cells" | "scenarios" | "folds">>;

/** The editor's graph view as one file, which loads nothing and runs only its own script. */
export async function toHtml(
  viewModel: ViewModel,
  { script, style, engine }: ViewFiles,
  shown: Shown = {},
): Promise<string> {
  const message: ShowPicture = {
    type: "show",
    ...viewModel,
    cells: [],
    ...shown,
    actions: [],
    isLastGood: false,
  };
  const policy = graphPolicy(await hashOf(script), await hashOf(style));
  return `<!doctype html>
<html lang="en" class="standalone">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}; worker-src blob:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(viewModel.picture.id)}</title>
<style>${style}</style>
</head>
<body>
${embedded("picture", message)}
${embedded("engine", engine)}
<script>${script}</script>
</body>
</html>`;
}

function embedded(id: string, data: unknown): string {
  const json = JSON.stringify(data).replaceAll("<", "\\u003c");
  return `<script type="application/json" id="${id}">${json}</script>`;
}

async function hashOf(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}
