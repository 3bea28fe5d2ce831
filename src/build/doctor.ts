import { accessSync, constants } from "node:fs";
import { tmpdir } from "node:os";
import { labelOf, type Agent, type AgentProgram } from "../agents/agent.js";
import { chooseAgents } from "../agents/choose.js";
import { findProgram } from "../agents/program.js";
import { PROGRAMS } from "../agents/programs.js";
import { git } from "../git/git.js";
import { waitForPackedRefs } from "../git/locks.js";
import { requireRepository } from "../git/repository.js";
import {
  buildContextOf,
  outsideFolder,
  type BuildContext,
  type Session,
} from "../project/build-context.js";
import { nodeOf } from "../project/programs.js";
import { projectAt, type Project } from "../project/project.js";
import { errorsIn } from "../project/selection.js";
import { listed, messageOf } from "../syntax/words.js";
import { KEY_VARIABLES } from "../system/keys.js";
import { environmentForAgent, environmentForTests } from "../system/processes/environment.js";
import { supervise } from "../system/processes/supervise.js";
import { withScratchFolder } from "../system/scratch-folder.js";
import { refuseBranchesInTheWay } from "./branch-prefix.js";
import { crossCheckIn } from "./cross-check/scope.js";
import { hooksOf } from "./hooks/hook.js";
import { refuseBrokenCommits, refuseObjectingHooks, warningsOnHooks } from "./hooks/trial.js";
import { uncommittedInputs } from "./inputs.js";
import { testFirstIn, warningsOnAgents } from "./launch-settings.js";
import { refuseUnbuildable, reportSubmodules } from "./preflight.js";
import { describeSandbox, refuseBrokenSandbox, warningOnSandbox } from "./sandbox-trial.js";
import { tryToolchain } from "./toolchain-trial.js";

export interface Check {
  readonly name: string;
  readonly result: "ok" | "note" | "warning" | "error";
  readonly message: string;
}
type Answer = string | Omit<Check, "name">;

const VERSION_MS = 30_000;

/** Tries what `work` will need, and changes nothing. It calls no model, and shows no key. */
export async function examine(cwd: string, session: Session): Promise<Check[]> {
  const programs = PROGRAMS.map((program) =>
    check(program.title, () => versionOf(program, session)),
  );
  const found: { project?: Project; context?: BuildContext } = {};
  const checks = [
    await check("project", () => describeProject((found.project = projectAt(cwd)))),
    await check("git", async () => {
      const repository = await requireRepository(found.project?.root ?? cwd);
      found.context = found.project && buildContextOf(found.project, repository, session);
      return git(repository.top, ["version"]);
    }),
  ];
  if (found.context) checks.push(...(await examineRepository(found.context)));
  return [
    ...checks,
    ...(await Promise.all(programs)),
    await check("keys", () => keysIn(session.env)),
  ];
}

async function examineRepository(context: BuildContext): Promise<Check[]> {
  const { repository, project, env, journal } = context;
  const { settings } = project;
  const cells = [...context.cells.values()];
  const warnings: string[] = [];
  const checks = [
    await check("commits", async () => {
      await refuseBrokenCommits(context);
      const { ours, theirs } = await uncommittedInputs(context, cells);
      if (ours.length + theirs.length === 0) return "git can commit in your name";
      const or = theirs.length > 0 ? "" : ', or use "work --commit"';
      return { result: "warning", message: `Commit ${listed([...theirs, ...ours])}${or}.` };
    }),
    await check("branches", async () => {
      await refuseBranchesInTheWay(context);
      await waitForPackedRefs(repository, context);
      return `their names begin with ${settings.branchPrefix}`;
    }),
    await check("hooks", async () => {
      warnings.push(...(await warningsOnHooks(context)));
      const { heeded } = await hooksOf(context);
      if (heeded.length === 0) return "none judges commits or pushes";
      if (cells[0]) await refuseObjectingHooks(context, cells[0]);
      return `${listed(heeded)} will judge the work`;
    }),
    await check("tests", () => {
      refuseUnbuildable(context, cells);
      return `they run in ${context.around.runner}`;
    }),
    await check("packages", async () => {
      warnings.push(...(await tryToolchain(context, cells)));
      return `cells run on ${nodeOf(project.root, env)}`;
    }),
    await check("worktrees", () => {
      journal.read();
      accessSync(outsideFolder(context), constants.W_OK);
      reportSubmodules({ ...context, warn: (line) => warnings.push(line) });
      return `they go in ${outsideFolder(context)}`;
    }),
    await check("agent", async () => {
      const byHand = { command: "mycelium work --agent me", why: "needs no agent" };
      const request = {
        flags: {},
        settings,
        env,
        attempts: settings.attempts,
        isAhead: true,
        byHand,
        isTestFirst: testFirstIn(context, {}),
        wantsSecond: (cell: string, first: Agent) =>
          crossCheckIn(context, {})(cell, first) !== undefined,
      };
      const cellAgents = chooseAgents(cells.length > 0 ? cells.map(({ id }) => id) : [""], request);
      warnings.push(...warningsOnAgents(context, cellAgents, {}));
      return describeAgents([...cellAgents.values()].flat(), context);
    }),
    await check("sandbox", async () => {
      await refuseBrokenSandbox(context);
      const warning = warningOnSandbox(context);
      return warning ? { result: "warning", message: warning } : describeSandbox(context);
    }),
  ];
  const asCheck = (line: string): Check => {
    return { name: "set-up", result: "warning", message: line };
  };
  return [...checks, ...warnings.map(asCheck)];
}

/** An agent that can be tried without its model is started once, in an empty folder. */
async function describeAgents(agents: readonly Agent[], context: BuildContext): Promise<string> {
  const { project, signal } = context;
  const [env, sandbox] = [environmentForAgent(context.env), project.settings.sandbox.agent];
  const labels = new Set<string>();
  for (const agent of new Map(agents.map((one) => [one.work, one])).values()) {
    const { tryOut } = agent;
    const seen =
      tryOut && (await withScratchFolder((cwd) => tryOut({ cwd, env, sandbox, signal })));
    labels.add(seen ? `${labelOf(agent)}: ${seen}` : labelOf(agent));
  }
  return [...labels].join(", ");
}

async function check(name: string, step: () => Answer | Promise<Answer>): Promise<Check> {
  try {
    const answer = await step();
    return typeof answer === "string"
      ? { name, result: "ok", message: answer }
      : { name, ...answer };
  } catch (error) {
    const message = messageOf(error);
    return { name, result: "error", message: message.replace(/\s*\n\s*/g, " ") };
  }
}

function describeProject({ root, catalog }: Project): Answer {
  const [first] = errorsIn(catalog.workflows());
  if (!first) return root;
  return { result: "error", message: `${first.file} has errors: run "mycelium check".` };
}

async function versionOf(program: AgentProgram, { env, signal }: Session): Promise<Answer> {
  const command = findProgram(program, env);
  if (command === undefined) return { result: "note", message: `no "${program.file}" on the PATH` };
  const { status, output } = await supervise({
    command,
    args: ["--version"],
    cwd: tmpdir(),
    env: environmentForTests(env),
    timeoutMs: VERSION_MS,
    signal,
  }).catch((error: unknown) => ({ status: null, output: String(error) }));
  const said = output.trim().split("\n").at(-1) ?? "";
  if (status === 0) return `${said}, at ${command}`;
  return { result: "warning", message: `${command} does not start. ${said}`.trim() };
}

function keysIn(env: NodeJS.ProcessEnv): Answer {
  const set = KEY_VARIABLES.filter((name) => env[name]?.trim());
  if (set.length > 0) return `set, and not tried: ${set.join(", ")}`;
  return { result: "note", message: "none in the environment; a program may have its own sign-in" };
}
