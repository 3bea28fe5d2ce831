// From a keystroke to fresh diagnostics, against the built server over stdio.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, type PublishDiagnosticsParams } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { stringify } from "yaml";
import { type Spelling, SPELLINGS } from "../src/syntax/spelling.js";
import { generate } from "./checker/manifests.js";
import { median, medianTime, percentile, report } from "./support/figures.js";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const CELLS = 500;
const KEYSTROKES = 60;

/** The chain that `generate` writes in EDN, as the data that YAML and JSON spell. */
function chain(): object {
  const record = { id: "string", amount: "int" };
  const nameOf = (n: number): string => (n === 0 ? "start" : n === CELLS ? "end" : `c${n}`);
  const numbers = Array.from({ length: CELLS }, (_, n) => n);
  const cells = numbers.map((n) => {
    const reads = n === 0 ? [] : ["k0", `k${n - 1}`];
    const input = Object.fromEntries(reads.map((key) => [key, { ...record }]));
    const output = { [`k${n}`]: { ...record }, flag: "boolean" };
    const name = nameOf(n);
    return [name, { id: `big/${name}`, doc: `Step ${name}`, schema: { input, output } }] as const;
  });
  const edges = numbers.map((n) => [nameOf(n), nameOf(n + 1)] as const);
  return { id: "big", cells: Object.fromEntries(cells), edges: Object.fromEntries(edges) };
}

const TEXTS: Record<Spelling, string> = {
  edn: generate("chain", CELLS),
  yaml: stringify(chain()),
  json: JSON.stringify(chain(), null, 2),
};

async function measure(spelling: Spelling, root: string): Promise<void> {
  const text = TEXTS[spelling];
  const path = join(root, "workflows", `big.${spelling}`);
  mkdirSync(join(root, "workflows"), { recursive: true });
  writeFileSync(path, text);
  const uri = pathToFileURL(path).href;
  const server = spawn(process.execPath, [CLI, "lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  let onDiagnostics: (count: number) => void = () => undefined;
  connection.onNotification("textDocument/publishDiagnostics", (sent: PublishDiagnosticsParams) => {
    onDiagnostics(sent.diagnostics.length);
  });
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: pathToFileURL(root).href,
    capabilities: {},
    initializationOptions: { hasCommands: true },
  });
  await connection.sendNotification("initialized", {});
  const textDocument = { uri, languageId: spelling, version: 0, text };
  await connection.sendNotification("textDocument/didOpen", { textDocument });
  await connection.sendRequest("mycelium/outline", {});

  // A letter typed into a key that a cell reads makes a finding, and taking it back clears that.
  const document = TextDocument.create(uri, spelling, 0, text);
  const keyIn = (cell: number): number =>
    text.indexOf(`k${cell - 1}`, text.indexOf(`Step c${cell}`));
  const times = [];
  for (let stroke = 0; stroke < KEYSTROKES; stroke++) {
    const isTypo = stroke % 2 === 0;
    const at = keyIn(100 + 10 * Math.floor(stroke / 2)) + 1;
    const range = {
      start: document.positionAt(at),
      end: document.positionAt(isTypo ? at : at + 1),
    };
    const published = new Promise<number>((resolve) => (onDiagnostics = resolve));
    const startedAt = performance.now();
    await connection.sendNotification("textDocument/didChange", {
      textDocument: { uri, version: stroke + 1 },
      contentChanges: [{ range, text: isTypo ? "x" : "" }],
    });
    const count = await published;
    times.push(performance.now() - startedAt);
    const isFlagged = count > 0;
    if (isFlagged !== isTypo) throw new Error(`Keystroke ${stroke} gave ${count} findings.`);
  }
  const slow = percentile(times, 90);
  const name = `${spelling}: keystroke to diagnostics`;
  report({ name: `${name}, median`, value: median(times), unit: "ms", atMost: 100 });
  report({ name: `${name}, 90th percentile`, value: slow, unit: "ms" });

  const last = `big/c${CELLS - 1}`;
  const places = { completion: keyIn(CELLS - 1), hover: text.indexOf(last) };
  for (const [feature, offset] of Object.entries(places)) {
    const params = { textDocument: { uri }, position: document.positionAt(offset + 1) };
    const ask = async (): Promise<void> => {
      const answer: unknown = await connection.sendRequest(`textDocument/${feature}`, params);
      if (!answer) throw new Error(`There is no answer to ${feature}.`);
    };
    report({
      name: `${spelling}: ${feature}`,
      value: await medianTime(ask, { runs: 5 }),
      unit: "ms",
    });
  }
  await connection.sendRequest("shutdown");
  await connection.sendNotification("exit");
  await once(server, "exit");
  connection.dispose();
}

const folder = mkdtempSync(join(tmpdir(), "mycelium-bench-"));
try {
  for (const spelling of SPELLINGS) await measure(spelling, join(folder, spelling));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
