// Finds the programs that the tests need, or gets them: the PATH first, then the user's cache folder,
// then a package manager, then the tool's own download.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import which from "which";
import { cachePath, REPOSITORY, run, say, SetupError, succeeds } from "./steps.js";

export type Editor = Desktop | CodeServer;

export interface Desktop {
  readonly kind: "desktop";
  /** The `code` command. */
  readonly command: string;
  /** The application itself, which @vscode/test-electron starts. Unknown behind some launchers. */
  readonly application?: string;
}

export interface CodeServer {
  readonly kind: "code-server";
  readonly command: string;
  readonly args: readonly string[];
}

const CODE_SERVER_VERSION = "4.114.0";
const CODE_SERVER_RELEASES = "https://github.com/coder/code-server/releases/download";
const BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** `code` if there is one that `fits`, else code-server, else a downloaded VS Code. */
export async function findEditor(fits: (code: Desktop) => boolean = () => true): Promise<Editor> {
  const wanted = process.env.MYCELIUM_EDITOR;
  if (wanted === "code-server") return findCodeServer();
  if (wanted && wanted !== "code") {
    throw new SetupError(`MYCELIUM_EDITOR is "${wanted}". Set it to "code" or "code-server".`);
  }
  const code = installedCode();
  if (code && fits(code) && (wanted || hasDisplay())) return code;
  if (wanted) return downloadCode();
  if (!hasDisplay()) return findCodeServer();
  return installedCodeServer() ?? codeServerFromConda() ?? downloadCode();
}

export async function findCodeServer(): Promise<CodeServer> {
  return installedCodeServer() ?? codeServerFromConda() ?? downloadCodeServer();
}

/** The path of a Chromium, for Playwright to drive. */
export async function findBrowser(): Promise<string> {
  const chosen = process.env.MYCELIUM_BROWSER;
  if (chosen) {
    const path = onPath(chosen);
    if (path) return path;
    throw new SetupError(`MYCELIUM_BROWSER is "${chosen}", and there is no such program.`);
  }
  return onPath(...BROWSER_NAMES) ?? (await browserFromCache()) ?? installBrowser();
}

/** The path of Temporal's command line, which holds a server for development. */
export function findActionlint(): string {
  const path = programFromConda("actionlint", "actionlint");
  if (path === undefined) throw new Error("Install actionlint, or micromamba to fetch it with.");
  return path;
}

export function findTemporal(): string {
  const path = programFromConda("temporal", "temporalio-cli");
  if (path) return path;
  throw new SetupError(`Put "temporal" or "micromamba" on the PATH, and try again.`);
}

/** The path of GitHub's command line. */
export function findGh(): string {
  const path = programFromConda("gh", "gh") ?? programFromDebian("gh");
  if (path) return path;
  throw new SetupError(`Put "gh" (GitHub CLI) or "micromamba" on the PATH, and try again.`);
}

/** The path of Git LFS. */
export function findGitLfs(): string {
  const path = programFromConda("git-lfs", "git-lfs") ?? programFromDebian("git-lfs");
  if (path) return path;
  throw new SetupError(`Put "git-lfs" or "micromamba" on the PATH, and try again.`);
}

/** Puts bubblewrap on this process's PATH, so that on Linux the tests run cells in a sandbox. */
export function provideBubblewrap(): void {
  if (process.platform !== "linux") return;
  const path =
    onPath("bwrap", cachePath("bwrap", "bin", "bwrap")) ??
    programFromDebian("bwrap", "bubblewrap") ??
    programFromConda("bwrap", "bubblewrap");
  if (!path)
    throw new SetupError(`Put "bwrap" (bubblewrap) or "micromamba" on the PATH, and try again.`);
  if (!onPath("bwrap")) process.env.PATH = [process.env.PATH, dirname(path)].join(delimiter);
}

export function describeEditor(editor: Editor): string {
  return editor.kind === "desktop"
    ? `VS Code (${editor.command})`
    : `code-server (${editor.args[0] ?? editor.command})`;
}

function onPath(...names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null);
}

function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return process.platform !== "linux" || Boolean(DISPLAY) || Boolean(WAYLAND_DISPLAY);
}

function installedCode(): Desktop | undefined {
  const command = onPath("code");
  return command ? { kind: "desktop", command, application: applicationOf(command) } : undefined;
}

function applicationOf(command: string): string | undefined {
  const bin = dirname(realpathSync(command));
  return ["../code", "../Code.exe", "../../../MacOS/Code", "../../../MacOS/Electron"]
    .map((place) => join(bin, place))
    .find((path) => which.sync(path, { nothrow: true }));
}

async function downloadCode(): Promise<Desktop> {
  say(`Getting VS Code, in ${cachePath("vscode")}`);
  const electron = await import("@vscode/test-electron");
  try {
    const downloaded = await electron.downloadAndUnzipVSCode({ cachePath: cachePath("vscode") });
    const command = electron.resolveCliPathFromVSCodeExecutablePath(downloaded);
    return { kind: "desktop", command, application: applicationOf(command) ?? downloaded };
  } catch (error) {
    throw new SetupError(
      `VS Code could not be downloaded (${String(error)}).\n` +
        `Put "code", "code-server" or "micromamba" on the PATH, and try again.`,
    );
  }
}

function installedCodeServer(): CodeServer | undefined {
  const command = onPath("code-server");
  if (!command) return codeServerIn(cachePath("code-server"));
  const prefix = dirname(dirname(realpathSync(command)));
  return codeServerIn(prefix) ?? { kind: "code-server", command, args: [] };
}

/** conda-forge's launcher splits arguments at spaces and takes any `node`, so it is passed over. */
function codeServerIn(prefix: string): CodeServer | undefined {
  const layouts = [
    { node: "bin/node", entry: "share/code-server/out/node/entry.js" },
    { node: "lib/node", entry: "out/node/entry.js" },
  ];
  return layouts
    .map(({ node, entry }): CodeServer => {
      return { kind: "code-server", command: join(prefix, node), args: [join(prefix, entry)] };
    })
    .find(({ command, args }) => [command, ...args].every((path) => existsSync(path)));
}

function codeServerFromConda(): CodeServer | undefined {
  const prefix = cachePath("code-server");
  return installFromConda("code-server>=4.110", prefix) ? codeServerIn(prefix) : undefined;
}

function programFromConda(name: string, spec: string): string | undefined {
  const prefix = cachePath(name);
  const found = (): string | undefined => onPath(name, join(prefix, "bin", name));
  return found() ?? (installFromConda(spec, prefix) ? found() : undefined);
}

function programFromDebian(name: string, debianPackage = name): string | undefined {
  if (process.getuid?.() !== 0 || !existsSync("/etc/debian_version") || !onPath("apt-get")) {
    return undefined;
  }
  say(`Installing Debian's ${debianPackage}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  succeeds("apt-get", ["update", "-qq"], { env });
  succeeds("apt-get", ["install", "-qq", "--no-install-recommends", debianPackage], { env });
  return onPath(name);
}

function installFromConda(spec: string, prefix: string): boolean {
  const conda = onPath("micromamba", "mamba", "conda");
  if (!conda || process.platform === "win32") return false;
  say(`Installing ${spec.replace(/[<=>].*/, "")} from conda-forge, in ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  const source = ["--override-channels", "--channel", "conda-forge", spec];
  if (succeeds(conda, ["create", "--yes", "--quiet", "--prefix", prefix, ...source])) return true;
  rmSync(prefix, { recursive: true, force: true });
  say("That did not work");
  return false;
}

async function downloadCodeServer(): Promise<CodeServer> {
  const advice = `Put "code-server" or "micromamba" on the PATH, and try again.`;
  if (process.platform === "win32") {
    throw new SetupError("code-server does not run on Windows. Run the browser tests in WSL.");
  }
  const system = process.platform === "darwin" ? "macos" : process.platform;
  const name = `code-server-${CODE_SERVER_VERSION}-${system}-${process.arch.replace("x64", "amd64")}`;
  const prefix = cachePath("code-server");
  say(`Downloading ${name}, to ${prefix}`);
  mkdirSync(cachePath(), { recursive: true });
  const staging = mkdtempSync(cachePath("download-"));
  try {
    const response = await fetch(`${CODE_SERVER_RELEASES}/v${CODE_SERVER_VERSION}/${name}.tar.gz`);
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    await writeFile(join(staging, "archive.tar.gz"), response.body);
    run("tar", ["-xzf", "archive.tar.gz"], { cwd: staging });
    rmSync(prefix, { recursive: true, force: true });
    renameSync(join(staging, name), prefix);
  } catch (error) {
    throw new SetupError(`code-server could not be downloaded (${String(error)}).\n${advice}`);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  const server = codeServerIn(prefix);
  if (server) return server;
  throw new SetupError(`The download in ${prefix} holds no code-server.\n${advice}`);
}

async function browserFromCache(): Promise<string | undefined> {
  const { chromium } = await import("playwright-core");
  const macChrome = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  return [chromium.executablePath(), macChrome].find((path) => existsSync(path));
}

async function installBrowser(): Promise<string> {
  const installed = programFromDebian("chromium");
  if (installed) return installed;
  say("Downloading Playwright's Chromium");
  const playwright = join(REPOSITORY, "node_modules/playwright-core/cli.js");
  succeeds(process.execPath, [playwright, "install", "--no-shell", "chromium"]);
  const downloaded = await browserFromCache();
  if (downloaded) return downloaded;
  throw new SetupError(
    "There is no browser for the tests, and none could be installed.\n" +
      "Put Chromium or Chrome on the PATH, or set MYCELIUM_BROWSER to its path, and try again.",
  );
}
