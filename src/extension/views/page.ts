import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import { graphPolicy } from "../../graph/policy.js";
import { shippedFile } from "../../project/installation.js";

/** Gives a webview its script and styles. The page holds no user's text: that comes as messages. */
export function servePage(webview: vscode.Webview, bundle: string, title: string): void {
  const folder = vscode.Uri.file(shippedFile("dist/webview"));
  const addressOf = (file: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  const nonce = randomBytes(18).toString("base64");
  const policy = graphPolicy(`'nonce-${nonce}'`, webview.cspSource);
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <link rel="stylesheet" href="${addressOf(`${bundle}.css`)}">
  </head>
  <body>
    <script nonce="${nonce}" src="${addressOf(`${bundle}.js`)}"></script>
  </body>
</html>`;
}
