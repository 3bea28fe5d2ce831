// What code in a sandbox sees of the machine, whatever its project.
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { stateHome } from "../state-folder.js";
import { rulesFor, type Rule } from "./rules.js";

/** What a program in a `bin` folder needs beside it. The folder above may hold credentials. */
const BESIDE_PROGRAMS = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];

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
export function machineRules(env: NodeJS.ProcessEnv, needed: readonly string[]): Rule[] {
  const home = homeOf(env);
  const hidden = rulesFor("hidden", [home, homedir(), stateHome(), "/run", env.XDG_RUNTIME_DIR]);
  const programs = [dirname(process.execPath), ...(env.PATH?.split(delimiter) ?? [])]
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => [
      join(folder, "."),
      ...BESIDE_PROGRAMS.map((name) => join(folder, "..", name)),
    ]);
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
