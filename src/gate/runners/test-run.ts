import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { nodeOf } from "../../project/programs.js";
import { BRIEF_WORK_FLAGS } from "../../system/brief-work.js";
import { supervise, type Ending, type Program } from "../../system/processes/supervise.js";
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

interface Manner {
  /** True where the caller keeps the time limit. */
  readonly isPatient?: boolean;
  /** The files that the gate wrote. */
  readonly ours?: readonly string[];
  /** True where it loads the library or a probe. For a cell's own tests, other flags cost more than they save. */
  readonly isLarge?: boolean;
}

/** Runs one test file in the project's runner, in a process of its own. */
export async function runTestFile(
  checkout: CodeInCheckout,
  file: string,
  { isPatient = false, ours = [], isLarge }: Manner = {},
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
      isLarge,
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

interface NodeRun extends Pick<Manner, "isLarge">, Pick<Program, "timeoutMs" | "talk"> {
  /** Is asked at its end, for what it wrote elsewhere. */
  readonly moreOutput?: () => string | undefined;
}

/** Runs the project's Node in the gate's sandbox. */
export async function runNode(
  checkout: CodeInCheckout,
  args: readonly string[],
  { isLarge, moreOutput, ...more }: NodeRun = {},
): Promise<Ending> {
  const { folder, env, signal } = checkout;
  const enclosure = enclosureOf(checkout);
  const command = nodeOf(usersRootOf(checkout), env);
  const flags = isLarge && command === process.execPath ? BRIEF_WORK_FLAGS : [];
  const ending = await supervise({
    command,
    args: [...flags, ...args],
    cwd: folder,
    ...enclosure,
    ...more,
    signal,
  });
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
  /^node:internal\S*\n.*\n *\^+\n|^Node\.js v\d.*$|^\s*at .*[\\/]dist[\\/]((compiler|run-compiled)\.cjs|import-hooks\.js|register\.c?js):.*\n/gm;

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
