import { posix } from "node:path";
import { environmentForTests } from "../../project/processes/environment.js";
import { supervise } from "../../project/processes/supervise.js";
import type { ProjectCell } from "../cells.js";
import type { CheckResult } from "./check.js";
import { type Bench, tidied } from "./test-run.js";

/** Runs one of the project's own shell commands for a cell. It passes by exiting with 0. */
export async function checkCommand(
  { id, files }: ProjectCell,
  bench: Bench,
  { check, command, seconds }: { check: string; command: string; seconds: number },
): Promise<CheckResult> {
  const { dir, name } = posix.parse(files.test);
  const { status, timedOut, output } = await supervise({
    command,
    cwd: bench.folder,
    env: {
      ...environmentForTests(bench.env),
      ELECTRON_RUN_AS_NODE: undefined,
      PWD: bench.folder,
      MYCELIUM_CELL: id,
      MYCELIUM_CELL_FILE: files.source,
      MYCELIUM_TEST_FILE: files.test,
      MYCELIUM_TEST_NAMESPACE: [...dir.split("/").slice(1), name].join(".").replaceAll("_", "-"),
    },
    sandbox: bench.around.project.settings.sandbox.gate,
    timeoutMs: seconds * 1000,
    signal: bench.signal,
  });
  if (status === 0) return {};
  const summary = `The command ${JSON.stringify(command)} ${timedOut ? `did not end within ${seconds} s` : "fails"}.`;
  return { failure: { check, summary, detail: tidied(output, bench.folder) } };
}
