import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { shippedFile } from "../../project/installation.js";
import { loaderArguments } from "../../project/loader/arguments.js";
import { Refusal } from "../../project/refusal.js";
import type { TestRunner } from "../../project/settings.js";
import { readText } from "../../project/text-file.js";
import { installedPackage, readPackage } from "../../project/toolchain.js";

export interface Tally {
  readonly passed: number;
  readonly failed: number;
  /** Failures that the runner wrote only to its report. */
  readonly messages?: string;
}

interface Runner {
  /** What to give Node, so that it runs this one file and writes a report. Paths are absolute. */
  arguments(run: { folder: string; file: string; report: string }): string[];
  /** Undefined where the runner did not get to write its report. */
  tally(report: string): Tally | undefined;
}

const jestReport = z.object({ numPassedTests: z.number(), numFailedTests: z.number() });
const mochaReport = z.object({
  stats: z.object({ passes: z.number(), failures: z.number() }),
  failures: z.array(
    z.object({
      fullTitle: z.string(),
      err: z.object({ stack: z.string().optional(), message: z.string().optional() }),
    }),
  ),
});

export const RUNNERS: Record<TestRunner, Runner> = {
  node: {
    arguments: ({ file, report }) => [
      ...loaderArguments(),
      ...["--test-reporter=spec", "--test-reporter-destination=stdout"],
      ...["--test-reporter=tap", `--test-reporter-destination=${report}`],
      file,
    ],
    tally(report) {
      const summary = /^# pass (\d+)\n# fail (\d+)\n# cancelled (\d+)$/m.exec(
        readText(report) ?? "",
      );
      if (!summary) return undefined;
      return { passed: Number(summary[1]), failed: Number(summary[2]) + Number(summary[3]) };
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
      const written = mochaReport.safeParse(parse(readText(report) ?? "")).data;
      if (!written) return undefined;
      const messages = written.failures.map(
        ({ fullTitle, err }) => `${fullTitle}\n${err.stack ?? err.message ?? ""}`,
      );
      const { passes, failures } = written.stats;
      return { passed: passes, failed: failures, messages: messages.join("\n\n") };
    },
  },
};

/** Vitest writes Jest's report too. */
function jestTally(report: string): Tally | undefined {
  const written = jestReport.safeParse(parse(readText(report) ?? "")).data;
  return written && { passed: written.numPassedTests, failed: written.numFailedTests };
}

/** The script behind a runner's command, from the project's own installation. */
export function programOf(folder: string, runner: Exclude<TestRunner, "node">): string {
  const installed = installedPackage(folder, runner);
  const bin = installed === undefined ? undefined : readPackage(installed)?.bin;
  const script = typeof bin === "string" ? bin : bin?.[runner];
  if (installed !== undefined && script !== undefined) return join(installed, script);
  throw new Refusal(
    "no-runner",
    `This project's tests need ${runner}, which is not installed: install its packages, or set "testRunner" in mycelium.json.`,
  );
}
