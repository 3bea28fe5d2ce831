// The system's own sandbox: whether there is one that works, and the command that enters it.
import { spawnSync } from "node:child_process";
import which from "which";
import type { Wrapper } from "../processes/supervise.js";
import { bubblewrapArguments, looseArguments } from "./bubblewrap.js";
import { inOrder, type Confinement, type Rule } from "./rules.js";
import { seatbeltArguments } from "./seatbelt.js";

export interface SystemSandbox {
  readonly name: string;
  confine(confinement: Confinement): Wrapper;
  /** Holds a program to these rules alone. Undefined where it could then start no sandbox itself. */
  restrict(rules: readonly Rule[]): Wrapper | undefined;
}

/** `lack` says why there is none, and how to get one. */
type Finding = { sandbox: SystemSandbox; lack?: undefined } | { sandbox?: undefined; lack: string };

const TRIAL_MS = 30_000;
const STRICTEST: Confinement = { rules: [], hasNetwork: false };
const findings = new Map<string | undefined, Finding>();

/** It is tried once, since it cannot start in many containers, nor within some other sandboxes. */
export function systemSandbox({ PATH }: NodeJS.ProcessEnv): Finding {
  const finding = findings.get(PATH) ?? find(PATH);
  findings.set(PATH, finding);
  return finding;
}

function find(path: string | undefined): Finding {
  if (process.platform === "darwin") return findSeatbelt();
  if (process.platform === "linux") return findBubblewrap(path);
  return { lack: "This system has none that Mycelium can use. On Windows, work in WSL 2." };
}

function findBubblewrap(path: string | undefined): Finding {
  const program = which.sync("bwrap", { path, nothrow: true });
  if (program === null) return { lack: 'Install bubblewrap, as with "apt install bubblewrap".' };
  const strictest = [program, ...bubblewrapArguments(STRICTEST)];
  const complaint = complaintOf(strictest);
  if (complaint !== undefined) {
    return {
      lack: `${program} cannot start (${complaint}). Allow it user namespaces, in the container's options or in AppArmor.`,
    };
  }
  let nests: boolean | undefined;
  const sandbox: SystemSandbox = {
    name: "bubblewrap",
    confine: (confinement) => ({
      words: [program, ...bubblewrapArguments(ordered(confinement))],
      // The first process of its namespace stays in the group, and none outlives that one.
      endsAsOne: true,
    }),
    restrict(rules) {
      nests ??= complaintOf([program, ...looseArguments([]), ...strictest]) === undefined;
      return nests ? { words: [program, ...looseArguments(inOrder(rules))] } : undefined;
    },
  };
  return { sandbox };
}

function findSeatbelt(): Finding {
  const confine = (confinement: Confinement): Wrapper => ({
    words: ["/usr/bin/sandbox-exec", ...seatbeltArguments(ordered(confinement))],
  });
  const complaint = complaintOf(confine(STRICTEST).words);
  if (complaint === undefined) {
    return { sandbox: { name: "sandbox-exec", confine, restrict: () => undefined } };
  }
  return {
    lack: `sandbox-exec cannot start (${complaint}). Start Mycelium outside any other sandbox.`,
  };
}

function ordered(confinement: Confinement): Confinement {
  return { ...confinement, rules: inOrder(confinement.rules) };
}

/** Undefined where these words can start a shell. */
function complaintOf([command = "", ...args]: readonly string[]): string | undefined {
  const { status, stderr, error } = spawnSync(command, [...args, "/bin/sh", "-c", ":"], {
    cwd: "/",
    env: {},
    encoding: "utf8",
    timeout: TRIAL_MS,
  });
  if (status === 0) return undefined;
  return error?.message ?? (stderr.trim().split("\n")[0] || `exit status ${status ?? "none"}`);
}
