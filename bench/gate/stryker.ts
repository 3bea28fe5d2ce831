// Stryker at its quickest on tests for node:test: compiled once, on every core, and each mutant
// meets only the test files that reach it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod";
import { REPOSITORY, run } from "../../scripts/steps.js";
import { withPackageCommands } from "../../src/project/programs.js";

const PEER = join(REPOSITORY, "bench/gate/stryker");
const FIRST_RUN_IS_OVER = "Initial test run succeeded";

const reportSchema = z.object({
  files: z.record(z.string(), z.object({ mutants: z.array(z.object({ status: z.string() })) })),
});

export interface StrykerRun {
  readonly mutants: number;
  readonly seconds: number;
  /** From the end of the first run of the tests. */
  readonly judgingSeconds: number;
}

export async function runStryker(
  files: readonly string[],
  { cwd, env }: { cwd: string; env: NodeJS.ProcessEnv },
): Promise<StrykerRun> {
  if (!existsSync(join(PEER, "node_modules"))) {
    run("npm", ["ci", "--ignore-scripts", "--no-audit", "--loglevel=error"], { cwd: PEER });
  }
  const settings = {
    mutate: files,
    testRunner: "tap",
    buildCommand: "esbuild src/**/*.ts test/**/*.ts --outbase=. --outdir=.",
    tap: { testFiles: ["test/cells/**/*.test.js"] },
    coverageAnalysis: "perTest",
    concurrency: availableParallelism(),
    reporters: ["json"],
    jsonReporter: { fileName: "mutants.json" },
  };
  writeFileSync(join(cwd, "stryker.config.json"), JSON.stringify(settings));
  const program = join(PEER, "node_modules/@stryker-mutator/core/bin/stryker.js");
  const startedAt = performance.now();
  const child = spawn(process.execPath, [program, "run"], {
    cwd,
    env: withPackageCommands(env, REPOSITORY),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const lines: { text: string; at: number }[] = [];
  createInterface(child.stdout).on("line", (text) => lines.push({ text, at: performance.now() }));
  await once(child, "close");
  const endedAt = performance.now();
  const judgingFrom = lines.find(({ text }) => text.includes(FIRST_RUN_IS_OVER))?.at;
  if (child.exitCode !== 0 || judgingFrom === undefined) {
    throw new Error(`Stryker failed:\n${lines.map(({ text }) => text).join("\n")}`);
  }
  const written = reportSchema.parse(JSON.parse(readFileSync(join(cwd, "mutants.json"), "utf8")));
  const mutants = Object.values(written.files).flatMap((file) => file.mutants);
  if (!mutants.some(({ status }) => status === "Killed")) {
    throw new Error("Stryker killed no mutant, so its tests cannot have met them.");
  }
  return {
    mutants: mutants.length,
    seconds: (endedAt - startedAt) / 1000,
    judgingSeconds: (endedAt - judgingFrom) / 1000,
  };
}
