import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { nodeOf } from "../../project/programs.js";
import { supervise, type Ending } from "../../system/processes/supervise.js";
import { withScratchFolder } from "../../system/scratch-folder.js";
import { enclosureOf, usersRootOf, withSandboxHint, type CodeInCheckout } from "./confinement.js";
import { RUNNERS, type Tally } from "./runners.js";
import type { TestCase } from "./test-cases.js";

export interface TestRun {
  /** Why the run does not count as passed, as a clause about "its tests". */
  readonly fault?: string;
  readonly timedOut: boolean;
  readonly exitedWell: boolean;
  readonly passed: number;
  readonly cases: readonly TestCase[];
  readonly output: string;
}

const LONGEST_OUTPUT = 6000;

/** Runs one test file in the project's runner, in a process of its own, with a time limit unless the caller keeps one. */
export async function runTestFile(
  checkout: CodeInCheckout,
  file: string,
  { isPatient = false, ours = [] }: { isPatient?: boolean; ours?: readonly string[] } = {},
): Promise<TestRun> {
  const { around, folder } = checkout;
  const seconds = around.project.settings.testSeconds;
  const runner = RUNNERS[around.runner];
  return withScratchFolder(async (scratch) => {
    const report = join(scratch, "report");
    const args = runner.arguments({
      folder,
      file: join(folder, file),
      report,
      ours: ours.map((it) => join(folder, it)),
    });
    let tally: Tally | undefined;
    const { status, timedOut, output } = await runNode(checkout, args, {
      timeoutMs: isPatient ? undefined : seconds * 1000,
      moreOutput: () => (tally = runner.tally(report))?.messages,
    });
    return {
      fault: timedOut ? `did not end within ${seconds} s` : faultOf(status, tally),
      timedOut,
      exitedWell: status === 0,
      passed: tally?.passed ?? 0,
      cases: tally?.cases ?? [],
      output,
    };
  });
}

/** Runs the project's Node in the gate's sandbox. `moreOutput` is asked at its end, for what it wrote elsewhere. */
export async function runNode(
  checkout: CodeInCheckout,
  args: readonly string[],
  { timeoutMs, moreOutput }: { timeoutMs?: number; moreOutput?: () => string | undefined } = {},
): Promise<Ending> {
  const { folder, env, signal } = checkout;
  const enclosure = enclosureOf(checkout);
  const command = nodeOf(usersRootOf(checkout), env);
  const ending = await supervise({ command, args, cwd: folder, ...enclosure, timeoutMs, signal });
  const output = tidied(`${ending.output}\n${moreOutput?.() ?? ""}`, folder);
  return { ...ending, output: withSandboxHint(output, enclosure) };
}

/** An exit status of 0 proves nothing by itself: the runner must also report tests that passed. */
function faultOf(status: number | null, tally: Tally | undefined): string | undefined {
  if (tally && tally.failed > 0) return "fail";
  if (status !== 0) return "could not run to their end";
  if (!tally) return "hold no test, or end the process before the runner is done";
  return tally.passed === 0 ? "hold no test that runs" : undefined;
}

/** What Node prints around an error that nothing caught, and the frames of our own loader. */
const LOADER_NOISE =
  /^node:internal\S*\n.*\n *\^+\n|^Node\.js v\d.*$|^\s*at .*[\\/]dist[\\/](compiler\.cjs|import-hooks\.js|register\.c?js):.*\n/gm;

/** Without colours, the frames of Node and of packages, or the path of this copy of the project. */
export function tidied(output: string, folder: string): string {
  const text = stripVTControlCharacters(output)
    .replace(/^\s*at .*(node:|node_modules|<anonymous>\)).*\n/gm, "")
    .replace(LOADER_NOISE, "")
    .replaceAll(`file://${folder}/`, "")
    .replaceAll(join(folder, "/"), "")
    .trim();
  if (text.length <= LONGEST_OUTPUT) return text;
  return `${text.slice(0, LONGEST_OUTPUT / 2)}\n[…]\n${text.slice(-LONGEST_OUTPUT / 2)}`;
}
