// Runs test/host/*.test.ts inside a real extension host, on a git copy of the example:
// under @vscode/test-electron where there is a desktop VS Code, else under code-server.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { format, parseArgs } from "node:util";
import { runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { startCodeServer } from "../../scripts/code-server.js";
import { EXAMPLE } from "../../scripts/example.js";
import { say, script } from "../../scripts/steps.js";
import { describeEditor, findEditor } from "../../scripts/tools.js";
import { launchBrowser, newEditorPage, QUIET_SETTINGS } from "./editor-browser.js";
import { project, REPOSITORY, scratchFolder } from "./project.js";

const SUITE = join(REPOSITORY, "out/host/index.cjs");
const LIMIT_MS = 5 * 60_000;
const START_UP_CHATTER =
  /connection token|Creating a socket|grace time|additional builtin extensions|Service Worker/;

async function bundleSuite() {
  rmSync(join(REPOSITORY, "out/host"), { recursive: true, force: true });
  await build({
    absWorkingDir: REPOSITORY,
    entryPoints: ["test/host/index.ts", "test/host/*.test.ts"],
    outdir: "out/host",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    // Mocha's own entry is an ES module, whose default export a CommonJS bundle would lose.
    alias: { mocha: "mocha/lib/mocha.cjs" },
    external: ["vscode", "mocha"],
    sourcemap: "inline",
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: `const moduleUrl = require("node:url").pathToFileURL(__filename).href;` },
  });
}

async function runOnDesktop(editor, folder, env) {
  // runTests adds to this process's environment, which may hold keys. Only the screen's is kept.
  const screen = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SystemRoot|ComSpec)$/i;
  const unset = Object.keys(process.env).filter((name) => !screen.test(name));
  const profile = scratchFolder("profile");
  await runTests({
    vscodeExecutablePath: editor.application,
    extensionDevelopmentPath: REPOSITORY,
    extensionTestsPath: SUITE,
    extensionTestsEnv: { ...Object.fromEntries(unset.map((name) => [name, undefined])), ...env },
    launchArgs: [
      folder,
      `--user-data-dir=${profile}`,
      `--extensions-dir=${join(profile, "extensions")}`,
      "--use-inmemory-secretstorage",
    ],
  });
}

async function runInCodeServer(editor, folder, env) {
  const profile = scratchFolder("profile");
  const browser = await launchBrowser();
  let server;
  try {
    server = await startCodeServer(editor, { profile, env, settings: QUIET_SETTINGS });
    const page = await newEditorPage(browser);
    let exit;
    const exited = new Promise((resolve) => (exit = resolve));
    setTimeout(() => exit("no end within the time limit"), LIMIT_MS).unref();
    page.on("crash", () => exit("the page crashed"));
    await page.exposeFunction("codeAutomationLog", (_level, args) => {
      const line = format(...args);
      if (!START_UP_CHATTER.test(line)) console.log(line);
    });
    await page.exposeFunction("codeAutomationExit", exit);

    // With a file: address the host waits for ever.
    const remote = (path) => `vscode-remote://${new URL(server.address).host}${encodeURI(path)}`;
    const payload = JSON.stringify([
      ["extensionDevelopmentPath", remote(REPOSITORY)],
      ["extensionTestsPath", remote(SUITE)],
    ]);
    await page.goto(`${server.address}?${new URLSearchParams({ folder, payload })}`);
    const status = await exited;
    if (status !== 0) throw new Error(`The extension host's suite failed (${status}).`);
  } finally {
    await browser.close();
    server?.stop();
  }
}

await script(async () => {
  const editor = await findEditor((code) => code.application !== undefined);
  say(`Using ${describeEditor(editor)}`);
  await bundleSuite();
  const { root, env } = project({}, { from: EXAMPLE, name: "user-onboarding" });
  const runSuite = editor.kind === "desktop" ? runOnDesktop : runInCodeServer;
  const { values } = parseArgs({
    options: { grep: { type: "string", short: "g" } },
    strict: false,
  });
  await runSuite(editor, root, {
    ...env,
    MYCELIUM_TALLY_FILE: process.env.MYCELIUM_TALLY_FILE,
    MYCELIUM_HOST_GREP: values.grep,
  });
});
