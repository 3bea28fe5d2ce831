import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-languageserver/node";
import { CLI, eventually } from "../support/project.js";

const running = new Set();

/** Ends the servers that a test started. */
export async function stopServers() {
  await Promise.all([...running].map((editor) => editor.stop()));
}

/** An editor that talks to the built `mycelium lsp` over stdio, with this project's folder open. */
export async function editorOn(project, { folders = [project.root], options = {} } = {}) {
  const child = spawn(process.execPath, [CLI, "lsp", "--stdio"], { env: project.env });
  child.stderr.pipe(process.stderr);
  const exited = once(child, "exit");
  const connection = createMessageConnection(child.stdout, child.stdin);
  const diagnostics = new Map();
  const texts = new Map();
  let version = 0;
  connection.onNotification("textDocument/publishDiagnostics", (published) => {
    diagnostics.set(published.uri, published.diagnostics);
  });
  let changes = 0;
  connection.onNotification("mycelium/changed", () => void changes++);
  connection.onRequest("client/registerCapability", () => null);
  // Fails the requests that a crashed server leaves unanswered.
  connection.onClose(() => connection.dispose());
  connection.listen();

  const uri = (file) => pathToFileURL(project.path(file)).href;
  const ask = (method, params = {}) => connection.sendRequest(method, params);
  const tell = (method, params) => connection.sendNotification(method, params);
  const self = {
    uri,
    ask,
    tell,
    /** Opens the file if need be, and replaces its text without saving. */
    type(file, text) {
      const textDocument = { uri: uri(file), version: ++version };
      const isOpen = texts.has(file);
      texts.set(file, text);
      return isOpen
        ? tell("textDocument/didChange", { textDocument, contentChanges: [{ text }] })
        : tell("textDocument/didOpen", {
            textDocument: { ...textDocument, languageId: "clojure", text },
          });
    },
    close(file) {
      texts.delete(file);
      return tell("textDocument/didClose", { textDocument: { uri: uri(file) } });
    },
    /** Reports files or folders that changed on disk, as an editor's watcher does. */
    noticed(...files) {
      const changes = files.map((file) => ({ uri: uri(file), type: project.has(file) ? 1 : 3 }));
      return tell("workspace/didChangeWatchedFiles", { changes });
    },
    /** Waits until the file's diagnostics have these codes, and gives each with what it underlines. */
    async underlines(file, ...codes) {
      const current = () => diagnostics.get(uri(file)) ?? [];
      const seen = () => current().map(({ code }) => code);
      await eventually(() => seen().join() === codes.join(), "diagnostics", 10_000).catch(() => {
        throw new Error(`${file} has [${seen()}], not [${codes}].`);
      });
      return current().map((found) => ({ ...found, text: self.textAt(file, found.range) }));
    },
    textAt(file, { start, end }) {
      const line = (texts.get(file) ?? project.read(file)).split(/\r?\n/)[start.line];
      return line.slice(start.character, end.line === start.line ? end.character : undefined);
    },
    /** Asks about the place that a bar marks in a stretch of the file: "{:start :p|ay}". */
    async askAt(method, file, marked) {
      const text = texts.get(file) ?? project.read(file);
      if (!texts.has(file)) await self.type(file, text);
      const found = text.indexOf(marked.replace("|", ""));
      if (found < 0) throw new Error(`${file} does not hold ${marked}.`);
      const before = text.slice(0, found + marked.indexOf("|")).split("\n");
      const position = { line: before.length - 1, character: before.at(-1).length };
      return ask(method, { textDocument: { uri: uri(file) }, position });
    },
    /** How often the server has told the views to draw again. */
    changes: () => changes,
    outline: () => ask("mycelium/outline"),
    picture: (file) => ask("mycelium/picture", { root: project.root, file }),
    /** Gives the server's exit status. */
    async stop() {
      running.delete(self);
      await ask("shutdown", null);
      await connection.sendNotification("exit");
      const [status] = await exited;
      connection.dispose();
      return status;
    },
  };
  running.add(self);

  await ask("initialize", {
    processId: null,
    rootUri: null,
    initializationOptions: options,
    workspaceFolders: folders.map((path) => ({ uri: pathToFileURL(path).href, name: "folder" })),
    capabilities: {
      workspace: { workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
    },
  });
  await tell("initialized", {});
  return self;
}
