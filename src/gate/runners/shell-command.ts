import { posix } from "node:path";
import { withPackageCommands } from "../../project/programs.js";
import { supervise } from "../../system/processes/supervise.js";
import type { CheckResult, Submission } from "../check.js";
import { enclosureOf, withSandboxHint } from "./confinement.js";
import { tidied } from "./test-run.js";

/** Runs one of the project's own shell commands for a cell. It passes by exiting with 0. */
export async function runShellCommand(
  checkout: Submission,
  command: string,
  seconds: number,
): Promise<CheckResult> {
  const { id, files } = checkout.cell;
  const { dir, name } = posix.parse(files.test);
  const enclosure = enclosureOf(checkout);
  const { status, timedOut, output } = await supervise({
    command,
    cwd: checkout.folder,
    env: {
      ...withPackageCommands(enclosure.env, checkout.folder),
      ELECTRON_RUN_AS_NODE: undefined,
      // pnpm would take the links in this checkout for an outdated install, and begin a new one.
      pnpm_config_verify_deps_before_run: "false",
      PWD: checkout.folder,
      // Python knows its cached code by size and second, and so would miss a file that the gate swaps.
      PYTHONDONTWRITEBYTECODE: "1",
      MYCELIUM_CELL: id,
      MYCELIUM_CELL_FILE: files.source,
      MYCELIUM_TEST_FILE: files.test,
      MYCELIUM_TEST_NAMESPACE: [...dir.split("/").slice(1), name].join(".").replaceAll("_", "-"),
    },
    sandbox: enclosure.sandbox,
    timeoutMs: seconds * 1000,
    signal: checkout.signal,
  });
  if (status === 0) return {};
  const summary = `The command ${JSON.stringify(command)} ${timedOut ? `did not end within ${seconds} s` : "fails"}.`;
  const detail = withSandboxHint(tidied(output, checkout.folder), enclosure);
  return { failure: { summary, detail } };
}
