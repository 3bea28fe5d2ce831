import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(REPOSITORY, "dist/cli.js");

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "mycelium-test-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

export function scratchFolder(name = "folder") {
  const folder = join(fs.mkdtempSync(join(scratch, "t")), name);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/** A folder of links to just these programs, so that no agent on this machine is ever found. */
export function pathWith(...programs) {
  const folder = scratchFolder("bin");
  fs.symlinkSync(process.execPath, join(folder, "node"));
  for (const program of programs) {
    const found = process.env.PATH.split(delimiter)
      .map((entry) => join(entry, program))
      .find((path) => fs.existsSync(path));
    if (!found) throw new Error(`The tests need ${program} on the PATH.`);
    fs.symlinkSync(found, join(folder, program));
  }
  return folder;
}

export const PROGRAMS = "git sh bash env cat cp grep ln mv rm mkdir sleep touch npm".split(" ");
const PATH = pathWith(...PROGRAMS, ...(process.platform === "linux" ? ["bwrap"] : []));

/** An environment with a home of its own and none of this machine's keys or settings. */
export function cleanEnvironment() {
  const HOME = scratchFolder("home");
  const identity = "[user]\nname = Test\nemail = test@example.test\n";
  fs.writeFileSync(join(HOME, ".gitconfig"), `${identity}[init]\ndefaultBranch = main\n`);
  // No address at all, so that a test which forgets its mock reaches no host.
  const ANTHROPIC_BASE_URL = "no-mock-was-started:";
  return withLoginPath({
    PATH,
    HOME,
    ANTHROPIC_BASE_URL,
    GIT_CONFIG_NOSYSTEM: "1",
    LANG: "C.UTF-8",
  });
}

/** An editor takes its PATH from a login shell, where /etc/profile would add this machine's. */
export function withLoginPath(env) {
  const profile = `export PATH='${env.PATH}'\n`;
  writeFiles(env.HOME, { ".profile": profile, ".zprofile": profile });
  return env;
}

/** A user's project made of these files: a real git repository with one commit, unless told not. */
export function project(files = {}, { git = true, name = "project", from = undefined } = {}) {
  const root = scratchFolder(name);
  const env = cleanEnvironment();
  const self = {
    root,
    env,
    path: (file) => join(root, file),
    has: (file) => fs.existsSync(join(root, file)),
    read: (file) => fs.readFileSync(join(root, file), "utf8"),
    write: (more) => writeFiles(root, more),
    git: (...args) =>
      execFileSync("git", args, { cwd: root, env, stdio: "pipe" }).toString().trim(),
    commit(more = {}, message = "Change files") {
      self.write(more);
      self.git("add", "-A");
      self.git("commit", "--allow-empty", "-m", message);
    },
    /** Starts the built command line. `ended` gives its status, stdout and stderr. */
    start: (args, options = {}) =>
      startCli(args, { cwd: options.cwd ?? root, env: { ...env, ...options.env } }),
    cli: (args, options) => self.start(args, options).ended,
    /** The `--json` result, with the exit status beside its fields. */
    async json(args, options) {
      const { status, stdout, stderr } = await self.cli(["--json", ...args], options);
      if (!stdout.startsWith("{")) throw new Error(`No JSON (exit ${status}): ${stdout}${stderr}`);
      return { ...JSON.parse(stdout), status };
    },
  };
  if (from) fs.cpSync(from, root, { recursive: true });
  self.write(files);
  if (git) {
    self.git("init");
    self.commit({}, "Start");
  }
  return self;
}

export function writeFiles(root, files) {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, file)), { recursive: true });
    fs.writeFileSync(join(root, file), content);
  }
}

function startCli(args, options) {
  const child = spawn(process.execPath, [CLI, ...args], { ...options, stdio: "pipe" });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const ended = new Promise((resolve) => {
    child.on("close", (status) => resolve({ status, ...output }));
  });
  return { child, output, ended };
}

/** Waits until `look` gives something truthy, and gives that. */
export async function eventually(look, what, limitMs = 30_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline;) {
    const seen = await look();
    if (seen) return seen;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
