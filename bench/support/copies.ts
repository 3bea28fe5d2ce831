// A project of any size, made of copies of examples/orders' workflows and cells, and commands timed in it.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, realpathSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPOSITORY } from "../../scripts/steps.js";
import { replaceText } from "../../src/system/text-file.js";

const EXAMPLE = join(REPOSITORY, "examples/orders");
export const CLI = join(REPOSITORY, "dist/cli.js");

/** With its three helpers. */
export const CELLS_A_COPY = 35;
/** Those of a large project. */
export const COPIES = 6;

/** What all copies share: the resources, their fakes, the types and the settings. */
const SHARED =
  /^(src\/(resources|services|store|warehouse)\.ts|test\/resources\.ts|contracts\/(types|source-types)\.\w+|[^/]+)$/;
const COPIED = /^(workflows|fragments|contracts|src\/(cells|lib)|test\/cells)\//;
const OF_HELPER = /^test\/cells\/(money\/|mail\/refund-note)/;
const OF_RETURNS = /return-order|\/return\/|restock/;
const GROUPS = "customer|ledger|line|mail|money|order|payment|quote|return|shipping|stock|support";

interface Kind {
  /** With this folder, the cells are stubs, and their code lies there. */
  readonly answers?: string;
  /** True to leave out the workflow `return-order`, and the cells that only it has. */
  readonly isOrdersOnly?: boolean;
}

export interface Timing {
  readonly seconds: number;
  /** Of the command and all that it started. */
  readonly cpuSeconds: number;
}

export class Copies {
  readonly root: string;
  readonly env: NodeJS.ProcessEnv;

  /** `home` is an empty folder. */
  constructor(home: string, copies: number, kind: Kind = {}) {
    this.root = join(realpathSync(home), "project");
    this.env = { PATH: process.env.PATH, HOME: home };
    writeCopies(this.root, copies, kind);
    for (const name of ["typescript", "@types/node", "undici-types"]) {
      const link = join(this.root, "node_modules", name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(join(REPOSITORY, "node_modules", name), link, "junction");
    }
    const identity = "[user]\nname = Bench\nemail = bench@example.test\n[gc]\nauto = 0\n";
    replaceText(join(home, ".gitconfig"), identity);
    this.git("init", "--initial-branch=main");
    this.mycelium("scaffold");
    this.commit();
  }

  read(file: string): string {
    return readFileSync(join(this.root, file), "utf8");
  }

  write(file: string, text: string): void {
    replaceText(join(this.root, file), text);
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.root, env: this.env, stdio: "pipe" }).toString();
  }

  commit(): void {
    this.git("add", "-A");
    this.git("commit", "-qm", "Change files");
  }

  /** Runs a command, which must end well. */
  mycelium(...args: string[]): Timing & { output: string } {
    const startedAt = performance.now();
    // The shell's `times` ends with what its children took.
    const { status, stdout, stderr } = spawnSync(
      "sh",
      ["-c", '"$@" && times', "sh", process.execPath, CLI, ...args],
      { cwd: this.root, env: this.env, encoding: "utf8", maxBuffer: Infinity },
    );
    const seconds = (performance.now() - startedAt) / 1000;
    if (status !== 0) throw new Error(`mycelium ${args.join(" ")} failed:\n${stdout}${stderr}`);
    const parts = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
    const cpuSeconds = parts.reduce((sum, [, m, s]) => sum + 60 * Number(m) + Number(s), 0);
    return { seconds, cpuSeconds, output: stdout };
  }
}

/** The files that people write. */
export function writeCopies(
  root: string,
  copies: number,
  { answers, isOrdersOnly }: Kind = {},
): void {
  for (const file of readdirSync(EXAMPLE, { recursive: true, encoding: "utf8" })) {
    if (!statSync(join(EXAMPLE, file)).isFile() || file.endsWith(".contract.ts")) continue;
    const text = readFileSync(join(EXAMPLE, file), "utf8");
    if (SHARED.test(file)) replaceText(join(root, file), text);
    if (!COPIED.test(file) || (isOrdersOnly && OF_RETURNS.test(file))) continue;
    const isAnswer = /^(src|test)\/cells\//.test(file) && !OF_HELPER.test(file);
    const folder = (isAnswer ? answers : undefined) ?? root;
    for (let n = 1; n <= copies; n++) replaceText(join(folder, renamed(file, n)), renamed(text, n));
  }
}

/** A path or a text of the example, with the cells, helpers, workflows and fragment of copy `n`. */
function renamed(text: string, n: number): string {
  return text
    .replace(new RegExp(`(?<![\\w-])(${GROUPS})(?=/[a-z])`, "g"), `$1${n}`)
    .replace(/\blib(?=\/)/g, `lib${n}`)
    .replace(/\b(place-order|return-order|shared(?=\.yaml)|refund(?=\.yaml))/g, `$1${n}`)
    .replace(/^id: refund$/m, `id: refund${n}`);
}
