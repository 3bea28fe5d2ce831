import * as vscode from "vscode";

const SCHEME = "mycelium-blob";

/** A file's content as git stores it. The address holds all that is needed, so it outlives a reload. */
export function blobUri(root: string, path: string, id: string): vscode.Uri {
  const query = new URLSearchParams({ root, id }).toString();
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
}

/** Serves the two sides of the diff editor. */
export function provideBlobs(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent(uri) {
      const query = new URLSearchParams(uri.query);
      const [root, id] = [query.get("root"), query.get("id") ?? ""];
      if (!vscode.workspace.isTrusted || root === null || !/^[\da-f]+$/.test(id)) return undefined;
      const { askGit, failureOf } = await import("../git/git.js");
      const args = ["cat-file", "blob", id];
      const answer = await askGit(root, args);
      if (answer.status !== 0) throw failureOf(args, answer);
      return answer.stdout.toString();
    },
  });
}
