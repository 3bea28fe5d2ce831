// What a result advises where its command had nothing more exact to say.
import type { Finding } from "../analysis/finding.js";
import { FIRST_COMMIT, GIT_INIT } from "../status/advice.js";
import type { NextStep } from "../system/refusal.js";
import type { Command, ErrorCode } from "./command.js";

export const STATUS = {
  command: "mycelium status",
  why: "says where things stand, and what comes next",
};
const DOCTOR = { command: "mycelium doctor", why: "checks git, the agents and the settings" };

const RECOVERIES: Partial<Record<ErrorCode, NextStep>> = {
  "bad-settings": { command: "mycelium help settings", why: "lists each setting" },
  "bad-id": { command: "mycelium help cells", why: "says how an id becomes a file's name" },
  "no-repository": GIT_INIT,
  "no-commit": FIRST_COMMIT,
  "dirty-tree": { command: "git status", why: "shows what to commit or put aside" },
  "cannot-resume": { command: "mycelium help halts", why: "says when a run can go on" },
  "newer-format": { command: "mycelium --version", why: "shows which release this is" },
  "no-github": { command: "mycelium help github", why: "says what GitHub CLI needs" },
  "no-git": DOCTOR,
  "no-agent": DOCTOR,
  "no-key": DOCTOR,
  "no-runner": DOCTOR,
  failed: DOCTOR,
};

export function recoveryFrom(code: ErrorCode, command?: Command): NextStep {
  if (code !== "usage") return RECOVERIES[code] ?? STATUS;
  return command
    ? { command: `mycelium help ${command.name}`, why: "shows its arguments, with examples" }
    : { command: "mycelium --help", why: "lists the commands" };
}

export function nextAfter(command: Command, findings: readonly Finding[]): NextStep[] {
  const gravest =
    findings.find(({ severity }) => severity === "error") ??
    findings.find(({ severity }) => severity === "warning");
  if (gravest) return [{ command: `mycelium explain ${gravest.code}`, why: "says how to mend it" }];
  return command.name === "status" ? [] : [STATUS];
}

/** True of the advice that would follow any command. A person at a terminal is spared it. */
export function goesWithoutSaying({ why }: NextStep): boolean {
  return why === STATUS.why;
}
