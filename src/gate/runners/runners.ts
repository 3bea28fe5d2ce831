import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { installCommand } from "../../project/package-manager.js";
import type { TestRunner } from "../../project/settings.js";
import { installedPackage, readPackage } from "../../project/toolchain.js";
import { shippedFile } from "../../system/installation.js";
import { loaderArguments } from "../../system/loader/arguments.js";
import { compiledModulesOf } from "../../system/loader/compiled-modules.js";
import { Refusal } from "../../system/refusal.js";
import { readText } from "../../system/text-file.js";
import { casesInJest, casesInMocha, casesInTap, type TestCase } from "./test-cases.js";

export interface Tally {
  readonly passed: number;
  readonly failed: number;
  readonly cases: readonly TestCase[];
  /** Failures that the runner wrote only to its report. */
  readonly messages?: string;
}

/** Paths are absolute. */
interface Run {
  readonly folder: string;
  readonly file: string;
  /** In a folder that lasts as long as the run. */
  readonly report: string;
  /** The files that the gate wrote, and that hold none of the project's code. */
  readonly ours: readonly string[];
}

interface Runner {
  /** What to give Node, so that it runs this one file and writes a report. */
  arguments(run: Run): string[];
  /** Undefined where the runner did not get to write its report. */
  tally(report: string): Tally | undefined;
}

const jestReport = z.object({ numPassedTests: z.number(), numFailedTests: z.number() });
const mochaReport = z.object({ stats: z.object({ passes: z.number(), failures: z.number() }) });

export const RUNNERS: Record<TestRunner, Runner> = {
  node: {
    arguments: (run) => [
      ...["--test-reporter=spec", "--test-reporter-destination=stdout"],
      ...["--test-reporter=tap", `--test-reporter-destination=${run.report}`],
      ...programArguments(run),
    ],
    tally(report) {
      const text = readText(report) ?? "";
      const summary = /^# pass (\d+)\n# fail (\d+)\n# cancelled (\d+)$/m.exec(text);
      if (!summary) return undefined;
      const failed = Number(summary[2]) + Number(summary[3]);
      return { passed: Number(summary[1]), failed, cases: casesInTap(text) };
    },
  },
  vitest: {
    arguments: ({ folder, file, report }) => [
      programOf(folder, "vitest"),
      ...["run", file, "--coverage.enabled=false"],
      ...["--reporter=default", "--reporter=json", `--outputFile.json=${report}`],
    ],
    tally: jestTally,
  },
  jest: {
    arguments: ({ folder, file, report }) => [
      ...(readPackage(folder)?.type === "module" ? ["--experimental-vm-modules"] : []),
      programOf(folder, "jest"),
      ...["--runInBand", "--coverage=false", "--watchman=false", "--ci"],
      ...["--json", `--outputFile=${report}`, "--runTestsByPath", file],
    ],
    tally: jestTally,
  },
  mocha: {
    arguments: ({ folder, file, report }) => [
      ...loaderArguments(),
      shippedFile("dist/mocha-one-file.js"),
      ...[programOf(folder, "mocha"), file, report],
    ],
    tally(report) {
      const written: unknown = parse(readText(report) ?? "");
      const stats = mochaReport.safeParse(written).data?.stats;
      if (!stats) return undefined;
      const cases = casesInMocha(written);
      const messages = cases.flatMap(({ name, error }) =>
        error === undefined ? [] : `${name}\n${error}`,
      );
      return {
        passed: stats.passes,
        failed: stats.failures,
        cases,
        messages: messages.join("\n\n"),
      };
    },
  },
};

function programArguments({ folder, file, report, ours }: Run): string[] {
  const modules = compiledModulesOf(file, { folder, trusted: ours });
  if (!modules) return [...loaderArguments(), file];
  const list = `${report}.modules`;
  writeFileSync(list, JSON.stringify(modules));
  return ["--experimental-vm-modules", shippedFile("dist/run-compiled.cjs"), list];
}

/** Vitest writes Jest's report too. */
function jestTally(report: string): Tally | undefined {
  const written: unknown = parse(readText(report) ?? "");
  const sums = jestReport.safeParse(written).data;
  return (
    sums && {
      passed: sums.numPassedTests,
      failed: sums.numFailedTests,
      cases: casesInJest(written),
    }
  );
}

/** The script behind a runner's command, from the project's own installation. */
export function programOf(folder: string, runner: Exclude<TestRunner, "node">): string {
  const installed = installedPackage(folder, runner);
  const bin = installed === undefined ? undefined : readPackage(installed)?.bin;
  const script = typeof bin === "string" ? bin : bin?.[runner];
  if (installed !== undefined && script !== undefined) return join(installed, script);
  throw new Refusal(
    "no-runner",
    `This project's tests need ${runner}, which is not installed: run "${installCommand(folder)}", or set "testRunner" in mycelium.json.`,
  );
}
