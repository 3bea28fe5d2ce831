// The whole gate on examples/orders, beside tsc and the tests; its mutants, beside Stryker's.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { REPOSITORY } from "../scripts/steps.js";
import { withExplorer } from "../src/gate/behaviour/explorer.js";
import { MutantRunner } from "../src/gate/behaviour/mutants.js";
import { withSharedHosts } from "../src/gate/probe/shared-hosts.js";
import { cellsOfProject, settleCells } from "../src/project/cells.js";
import { openProject } from "../src/project/project.js";
import { surroundingsOf } from "../src/project/surroundings.js";
import { loaderArguments } from "../src/system/loader/arguments.js";
import { withScratchFolder } from "../src/system/scratch-folder.js";
import { runStryker } from "./gate/stryker.js";
import { median, report } from "./support/figures.js";

const ROUNDS = 5;
const PACKAGES = {
  typescript: join(REPOSITORY, "node_modules/typescript"),
  "@types/node": join(REPOSITORY, "node_modules/@types/node"),
};

interface Copy {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** A new repository in a new home, of which nothing is known yet. */
function withFreshCopy<T>(work: (copy: Copy) => Promise<T> | T): Promise<T> {
  return withScratchFolder(async (scratch) => {
    const [cwd, home] = [join(realpathSync(scratch), "orders"), join(scratch, "home")];
    const filter = (path: string): boolean => !path.endsWith("node_modules");
    cpSync(join(REPOSITORY, "examples/orders"), cwd, { recursive: true, filter });
    for (const [name, folder] of Object.entries(PACKAGES)) {
      const link = join(cwd, "node_modules", name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(folder, link, "junction");
    }
    // As an install has it, and not with all that this repository holds.
    for (const name of ["package.json", "dist/library"])
      cpSync(join(REPOSITORY, name), join(cwd, "node_modules/mycelium", name), { recursive: true });
    mkdirSync(home);
    const copy = { cwd, env: { PATH: process.env.PATH, HOME: home } };
    const author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
    for (const args of [["init"], ["add", "-A"], [...author, "commit", "-m", "Start"]]) {
      execFileSync("git", args, { ...copy, stdio: "pipe" });
    }
    return work(copy);
  });
}

/** Throws unless the program succeeds. */
function secondsOf(copy: Copy, ...args: string[]): number {
  const startedAt = performance.now();
  execFileSync(process.execPath, args, { ...copy, stdio: "pipe", encoding: "utf8" });
  return (performance.now() - startedAt) / 1000;
}

function secondsOfTests(copy: Copy, ...flags: string[]): number {
  const files = readdirSync(join(copy.cwd, "test"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".test.ts"))
    .map((file) => join("test", file));
  return secondsOf(copy, ...loaderArguments(), "--test", ...flags, ...files);
}

/** One cell at a time. The clock runs once its inputs are found, as Stryker's does once its tests have run. */
async function judgeMutants({
  cwd,
  env,
}: Copy): Promise<{ files: string[]; mutants: number; seconds: number }> {
  const project = openProject(cwd);
  settleCells(project);
  const { signal } = new AbortController();
  const checkout = { around: surroundingsOf(project), folder: cwd, env, signal };
  const cells = [...cellsOfProject(project).values()];
  let [mutants, seconds] = [0, 0];
  // As in `mycelium test`, a probe goes on from one cell to the next.
  await withSharedHosts(async (hosts) => {
    for (const cell of cells) {
      await withExplorer({ ...checkout, hosts, cell }, async (explorer) => {
        const runner = await MutantRunner.of(explorer());
        const startedAt = performance.now();
        const { untried } = await runner.judgeAll();
        seconds += (performance.now() - startedAt) / 1000;
        mutants += (explorer().code?.mutants.length ?? 0) - untried;
      });
    }
  });
  return { files: [...new Set(cells.map(({ files }) => files.source))], mutants, seconds };
}

const rounds: Record<"gate" | "tsc" | "tests", number>[] = [];
for (let round = 0; round < ROUNDS; round++) {
  await withFreshCopy((copy) => {
    const tsc = secondsOf(copy, join(PACKAGES.typescript, "bin/tsc"));
    const tests = secondsOfTests(copy);
    rounds.push({ tsc, tests, gate: secondsOf(copy, join(REPOSITORY, "dist/cli.js"), "test") });
  });
}
const [gate = NaN, tsc = NaN, tests = NaN] = (["gate", "tsc", "tests"] as const).map((name) =>
  median(rounds.map((round) => round[name])),
);
const onAllCores = await withFreshCopy((copy) =>
  secondsOfTests(copy, `--test-concurrency=${availableParallelism()}`),
);
report({ name: "mycelium test, cold", value: gate, unit: "s" });
report({ name: "tsc", value: tsc, unit: "s" });
report({ name: "node --test", value: tests, unit: "s" });
report({ name: "node --test, told to use every core", value: onAllCores, unit: "s" });
report({
  name: "the gate over tsc and node --test",
  value: gate / (tsc + tests),
  unit: "×",
  atMost: 1,
});

const ours = await withFreshCopy(judgeMutants);
const stryker = await withFreshCopy((copy) => runStryker(ours.files, copy));
const [rate, peersRate] = [ours.mutants / ours.seconds, stryker.mutants / stryker.judgingSeconds];
report({ name: "mutants: Mycelium", value: ours.mutants, unit: "mutants" });
report({ name: "mutants: Stryker", value: stryker.mutants, unit: "mutants" });
report({ name: "judged in a second: Mycelium", value: rate, unit: "mutants" });
report({ name: "judged in a second: Stryker", value: peersRate, unit: "mutants" });
report({ name: "Mycelium over Stryker", value: rate / peersRate, unit: "×", atLeast: 10 });
report({
  name: "the same, by the time of each whole command",
  value: ours.mutants / gate / (stryker.mutants / stryker.seconds),
  unit: "×",
});
