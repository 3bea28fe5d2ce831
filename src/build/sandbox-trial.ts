// What `work` and `doctor` find out about the sandbox before any cell is tried in it.
import { enclosureOf } from "../gate/runners/confinement.js";
import type { BuildContext } from "../project/build-context.js";
import { nodeOf } from "../project/programs.js";
import { SETTINGS_FILE } from "../project/settings.js";
import { environmentForAgent } from "../system/processes/environment.js";
import { supervise } from "../system/processes/supervise.js";
import { Refusal } from "../system/refusal.js";
import { systemSandbox } from "../system/sandbox/sandbox.js";

const TRIAL_MS = 60_000;

/** A sandbox that cannot start a program would fail every attempt, and the cells get the blame. */
export async function refuseBrokenSandbox(context: BuildContext): Promise<void> {
  const { project, around, env, signal } = context;
  const enclosures = {
    agent: {
      env: { ...environmentForAgent(env), ELECTRON_RUN_AS_NODE: "1" },
      sandbox: project.settings.sandbox.agent,
    },
    gate: enclosureOf({ around, env, signal, folder: project.root }),
  };
  for (const [part, enclosure] of Object.entries(enclosures)) {
    const { sandbox = [] } = enclosure;
    if ("length" in sandbox && sandbox.length === 0) continue;
    const { output } = await supervise({
      command: nodeOf(project.root, env),
      args: ["--print", "'4' + 2"],
      cwd: project.root,
      ...enclosure,
      timeoutMs: TRIAL_MS,
      signal,
    }).catch((error: unknown) => ({ output: String(error) }));
    signal.throwIfAborted();
    if (/^42\r?$/m.test(output)) continue;
    const fault =
      "words" in sandbox
        ? `The system's sandbox cannot run Node: list what it lacks under "sandbox.read" in ${SETTINGS_FILE}.`
        : `Correct "sandbox" in ${SETTINGS_FILE}: the ${part}'s cannot run Node.`;
    throw new Refusal("bad-settings", `${fault} ${output.trim()}`.trim());
  }
}

/** Nothing is said to a user who has set a sandbox for the gate, or has asked for none. */
export function warningOnSandbox({ project, env }: BuildContext): string | undefined {
  const lack = project.settings.sandbox.gate ? undefined : systemSandbox(env).lack;
  return (
    lack && `there is no sandbox, so the code that workers write runs with your rights. ${lack}`
  );
}

export function describeSandbox({ project, env }: BuildContext): string {
  const { agent, gate, network } = project.settings.sandbox;
  const own = gate?.length ? "your own command" : "no sandbox, as the settings ask";
  const system = `${systemSandbox(env).sandbox?.name ?? "none"}${network ? ", with the network" : ""}`;
  return `cells and tests run in ${gate ? own : system}${agent?.length ? "; agents run in your own command" : ""}`;
}
