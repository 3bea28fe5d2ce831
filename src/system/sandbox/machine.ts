// What code in a sandbox sees of the machine, whatever its project.
import { readdirSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import which from "which";
import { stateHome } from "../state-folder.js";
import { isWithin, rulesFor, type Rule } from "./rules.js";

/** What a program in a `bin` folder needs beside it. The folder above may hold credentials. */
const BESIDE_PROGRAMS = [
  "lib",
  "lib64",
  "libexec",
  "include",
  "pyvenv.cfg",
  "node_modules",
  "package.json",
];

/** Where version managers and other languages keep programs and packages, in the home folder. */
const TOOLCHAINS = [
  ...[".nvm", ".volta", ".asdf", ".nodenv", ".pyenv", ".rbenv", ".rustup", ".sdkman"],
  ...[".tool-versions", ".config/mise/config.toml", ".cache/node/corepack"],
  ...["fnm", "mise", "pnpm", "pipx", "uv/python", "uv/tools"].map((name) => `.local/share/${name}`),
  ...[".local/share/virtualenvs", ".cache/pypoetry/virtualenvs", ".cache/ms-playwright"],
  ...[".cargo/registry", ".cargo/git", "go/pkg/mod", ".m2/repository", ".gitlibs"],
  ...[".lein/self-installs", "Library/pnpm", "Library/Caches/ms-playwright"],
];

export function homeOf(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

/**
 * The home folder and the services' sockets are hidden, and the temporary folder can be written.
 * Programs and all that is `needed` can be read, unless that would lay the whole home folder open.
 */
export function machineRules(
  env: NodeJS.ProcessEnv,
  needed: readonly string[],
  node = process.execPath,
): Rule[] {
  const home = homeOf(env);
  const hidden = rulesFor("hidden", [home, homedir(), stateHome(), "/run", env.XDG_RUNTIME_DIR]);
  const programs = programPaths(env, node);
  const toolchains = TOOLCHAINS.map((folder) => join(home, folder));
  const temporary = rulesFor("write", [tmpdir(), env.TMPDIR, "/tmp"]);
  // The file that names the DNS servers is often a link into /run.
  const shown = rulesFor("read", [...programs, ...toolchains, "/etc/resolv.conf", ...needed]);
  const whole = [...hidden, ...temporary];
  return [
    // An account without a home folder has "/" for one.
    ...hidden.filter(({ path }) => path !== "/"),
    ...temporary,
    ...shown.filter(({ path }) => !whole.some((rule) => rule.path === path)),
  ];
}

/** The folders on the PATH, and the programs that those in the home folder have links to. */
function programPaths(env: NodeJS.ProcessEnv, node: string): string[] {
  const onPath = [dirname(node), dirname(process.execPath), ...(env.PATH?.split(delimiter) ?? [])]
    .filter((folder) => isAbsolute(folder))
    .map((folder) => resolve(folder));
  const inHome = onPath.filter((folder) => isWithin(homeOf(env), folder));
  const linked = rulesFor("read", inHome.flatMap(linksIn)).map(({ path }) => path);
  const bins = linked.map((path) => dirname(path)).filter((folder) => basename(folder) === "bin");
  const folders = [...new Set([...onPath, ...bins])];
  const beside = folders.flatMap((bin) => BESIDE_PROGRAMS.map((name) => join(bin, "..", name)));
  return [...folders, ...beside, ...linked];
}

/** Code in a sandbox may write in a folder on the PATH, so only a link to a program counts. */
function linksIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => join(folder, name))
    .filter((path) => which.sync(path, { nothrow: true }) !== null);
}
