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

/** For a cell's code and tests, which run on our Node and must never see a key. */
export function environmentForTests(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const rest = Object.entries(without(env, [...OWN_VARIABLES, "FORCE_COLOR"]));
  return { ...Object.fromEntries(rest.filter(([name]) => !isKeyVariable(name))), NO_COLOR: "1" };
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
