import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import type * as vscode from "vscode";
import { graphPolicy } from "../../graph/policy.js";
import { shippedFile } from "../../system/installation.js";

/**
 * Gives a webview its script and styles. They stand in the page, since the editor fetches a webview's
 * files slowly, by way of its own busy thread. The page holds no user's text: that comes as messages.
 */
export function servePage(webview: vscode.Webview, bundle: string, title: string): void {
  const built = (extension: string): string =>
    readFileSync(shippedFile(`dist/webview/${bundle}.${extension}`), "utf8");
  const nonce = randomBytes(18).toString("base64");
  const policy = graphPolicy(`'nonce-${nonce}'`, `'nonce-${nonce}'`);
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <style nonce="${nonce}">${built("css")}</style>
  </head>
  <body>
    <script nonce="${nonce}">${built("js")}</script>
  </body>
</html>`;
}
