import { isKeyVariable } from "../keys.js";

/**
 * What the git that runs a hook or an alias tells it of that one call. In a worktree of ours these
 * would point at other files, or change what a path means.
 */
export const CALLERS_GIT_VARIABLES = [
  ...["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX"],
  ...["GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"],
  ...["LITERAL", "GLOB", "NOGLOB", "ICASE"].map((kind) => `GIT_${kind}_PATHSPECS`),
];

/** Meant for this process alone: they would make a child act as a part of its parent. */
const OWN_VARIABLES = [...CALLERS_GIT_VARIABLES, "NODE_TEST_CONTEXT", "MYCELIUM_MAILBOX"];

/** What programs need to find themselves and their files. None of these holds a secret. */
const HARMLESS_VARIABLES = [
  "PATH HOME USER LOGNAME SHELL TERM TMPDIR TEMP TMP TZ LANG LANGUAGE LC_* CI MYCELIUM_*",
  "NODE_ENV NODE_PATH NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR ELECTRON_RUN_AS_NODE",
  "LD_LIBRARY_PATH NIX_LD NIX_LD_LIBRARY_PATH DEVELOPER_DIR SDKROOT",
  "NVM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME ASDF_DIR ASDF_DATA_DIR PYENV_ROOT PYENV_VERSION",
  "VIRTUAL_ENV CONDA_PREFIX PYTHONPATH JAVA_HOME GOROOT GOPATH CARGO_HOME RUSTUP_HOME GEM_HOME GEM_PATH",
  // Windows.
  "SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT OS USERNAME USERPROFILE HOMEDRIVE HOMEPATH",
  "APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES* PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS",
].flatMap((line) => line.split(" "));

/**
 * For a cell's code and tests, which a worker wrote. `added` has names, or their starts and a
 * star. An agent's key is never passed on.
 */
export function environmentForTests(
  env: NodeJS.ProcessEnv,
  added: readonly string[] = [],
): NodeJS.ProcessEnv {
  const patterns = [...HARMLESS_VARIABLES, ...added].map((pattern) => pattern.toUpperCase());
  const isAllowed = (name: string): boolean =>
    patterns.some((one) => (one.endsWith("*") ? name.startsWith(one.slice(0, -1)) : name === one));
  const allowed = Object.entries(without(env, [...OWN_VARIABLES, "FORCE_COLOR"])).filter(
    ([name]) => isAllowed(name.toUpperCase()) && !isKeyVariable(name),
  );
  return { ...Object.fromEntries(allowed), NO_COLOR: "1" };
}

export function environmentForAgent(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return without(env, [...OWN_VARIABLES, "ELECTRON_RUN_AS_NODE"]);
}

/** Windows spells it Path, and a copy of the environment no longer ignores case. */
export function pathVariableIn(env: NodeJS.ProcessEnv): string {
  return Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
}

function without(env: NodeJS.ProcessEnv, names: readonly string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}
