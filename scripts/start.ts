// `npm start`: opens an editor with the extension, on a new copy of the example.
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { startCodeServer } from "./code-server.js";
import { copyExample, EXAMPLE } from "./example.js";
import {
  build,
  cachePath,
  makeVsix,
  REPOSITORY,
  run,
  say,
  script,
  SetupError,
  VSIX,
} from "./steps.js";
import { type CodeServer, describeEditor, findEditor } from "./tools.js";

await script(async () => {
  build();
  const editor = await findEditor();
  // An earlier copy may hold someone's edits, so none is ever reused or removed.
  mkdirSync(cachePath("examples"), { recursive: true });
  const folder = join(mkdtempSync(cachePath("examples", "copy-")), basename(EXAMPLE));
  copyExample(folder);
  say(`Starting ${describeEditor(editor)}`);
  if (editor.kind === "code-server") await serve(editor, folder);
  else run(editor.command, ["--new-window", `--extensionDevelopmentPath=${REPOSITORY}`, folder]);
});

async function serve(editor: CodeServer, folder: string): Promise<void> {
  await makeVsix();
  const password = randomBytes(12).toString("hex");
  const profile = mkdtempSync(join(tmpdir(), "mycelium-editor-"));
  const env = { ...process.env };
  // code-server would take these over the profile's own password and the loopback address.
  for (const name of ["PASSWORD", "HASHED_PASSWORD", "CODE_SERVER_HOST", "PORT"]) {
    env[name] = undefined;
  }
  const settings = { "workbench.startupEditor": "none", "chat.disableAIFeatures": true };
  try {
    const server = await startCodeServer(editor, { profile, env, settings, password, vsix: VSIX });
    console.log(`
  Open      ${server.address}?folder=${encodeURIComponent(folder).replaceAll("%2F", "/")}
  Password  ${password}

Ctrl+C stops the editor. Your edits stay in ${folder}`);
    const interrupted = new Promise<undefined>((resolve) => {
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
        process.on(signal, () => resolve(undefined));
      }
    });
    const lastWords = await Promise.race([interrupted, server.ended]);
    server.stop();
    if (lastWords !== undefined) throw new SetupError(`code-server stopped:\n${lastWords}`);
  } finally {
    rmSync(profile, { recursive: true, force: true, maxRetries: 3 });
  }
}
