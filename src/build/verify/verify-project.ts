// `mycelium verify` on one project whose manifests have no errors.
import { withCleanCheckout, type Checkout } from "../../gate/checkout.js";
import { wantsTypesChecked, warningsOnTypes } from "../../gate/checks/types.js";
import { firstTrialOf } from "../../gate/first-trial.js";
import { testWorkflows } from "../../gate/integration.js";
import { playUnlessPassed } from "../../gate/kept/kept-scenarios.js";
import { isOld, marksFor, savedVersionOf, type Version } from "../../gate/old-code.js";
import { runScenarios } from "../../gate/scenarios/run.js";
import type { IntegrationReport } from "../../gate/verdict.js";
import { verifyAllAt, verifySaved, type CellVerdict } from "../../gate/verify.js";
import { git } from "../../git/git.js";
import { commitOf, mergeBase } from "../../git/repository.js";
import type { ScenarioReport } from "../../journal/scenarios.js";
import type { Workflow } from "../../manifest/workflow.js";
import { buildContextOf, type BuildContext, type Session } from "../../project/build-context.js";
import { cellsOfProject, settleCells, type ProjectCell } from "../../project/cells.js";
import type { Project } from "../../project/project.js";
import { scenariosAbout, type ProjectScenario } from "../../project/scenarios.js";
import { refuseClashes } from "../../project/selection.js";
import { surroundingsOf } from "../../project/surroundings.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { ignoredAmong, outdatedFiles } from "../../scaffold/outdated.js";
import { Refusal } from "../../system/refusal.js";
import { systemSandbox } from "../../system/sandbox/sandbox.js";
import { snapshot } from "../in-place/snapshot.js";
import { affectedBetween, everythingIn, type Affected } from "./affected.js";
import {
  faultsOfIntegration,
  faultsOfScenario,
  faultsOfVerdict,
  outdatedFile,
  staleCell,
  uncheckedTypes,
  unwrittenCell,
  type Fault,
} from "./findings.js";

export const CELL_RESULTS = ["passed", "failed", "stale", "unwritten", "unaffected"] as const;

export interface Verification {
  readonly cells: { id: string; result: (typeof CELL_RESULTS)[number] }[];
  readonly integrations: IntegrationReport[];
  readonly scenarios: ScenarioReport[];
  /** Their files are from the project's root. */
  readonly faults: Fault[];
}

/** Where the code is tried, and how much of it. */
interface Trial extends Affected {
  judge(cells: readonly ProjectCell[]): Promise<CellVerdict[]>;
  readonly inCheckout: <T>(work: (checkout: Checkout) => Promise<T>) => Promise<T>;
}

export async function verifyProject(
  project: Project,
  session: Session,
  since?: string,
): Promise<Verification> {
  settleCells(project);
  refuseClashes(project);
  const all = [...cellsOfProject(project).values()];
  const { read, history } = await savedVersionOf(project);
  const trial = await trialOf(project, session, history, since);

  const marks = await marksFor(project, all, { read, history });
  const unwritten = all.filter((cell) => isUnwritten(cell, read(cell.files.source)));
  const stale = all.filter((cell) => isOld(cell, marks));
  const outdated = await outdatedFiles(project, history?.repository, read, marks);
  // What git ignores is made by the project's build, which may not have run yet.
  const missing = outdated.flatMap(({ file, state }) => (state === "missing" ? file : []));
  const ignored = history ? await ignoredAmong(project.root, missing) : [];

  const ready = trial.cells.filter((cell) => !unwritten.includes(cell) && !stale.includes(cell));
  const onTypes = warningsOnTypes(project, ready);
  const typeFaults = wantsTypesChecked(project, ready) ? onTypes.map(uncheckedTypes) : [];
  if (typeFaults.length === 0) onTypes.forEach(session.warn);
  const lack = project.settings.sandbox.gate ? undefined : systemSandbox(session.env).lack;
  if (lack && ready.length > 0) session.report(`The gate runs without a sandbox. ${lack}`);
  const due = scenariosAbout(project, trial.workflows);
  const test = async (whole: readonly Workflow[]): Promise<IntegrationReport[]> =>
    whole.length > 0 ? trial.inCheckout((it) => testWorkflows(whole, it)) : [];
  const play = async (
    some: readonly ProjectScenario[],
    notPassing = new Set<string>(),
  ): Promise<ScenarioReport[]> =>
    some.length > 0 ? trial.inCheckout((it) => runScenarios(some, it, { notPassing })) : [];
  const first = await firstTrialOf(project, trial.workflows, trial.inCheckout, async () => {
    return { integrations: await test(trial.workflows), scenarios: await play(due) };
  });
  const verdicts = new Map((await trial.judge(ready)).map((verdict) => [verdict.id, verdict]));
  const cells = all.map((cell) => {
    const verdict = verdicts.get(cell.id);
    if (verdict) return { cell, result: verdict.passed ? "passed" : "failed" } as const;
    if (unwritten.includes(cell)) return { cell, result: "unwritten" } as const;
    return { cell, result: stale.includes(cell) ? "stale" : "unaffected" } as const;
  });
  const unfinished = cells
    .filter(({ result }) => result !== "passed" && result !== "unaffected")
    .map(({ cell }) => cell);
  const whole = trial.workflows.filter(
    ({ id }) => !unfinished.some((it) => it.workflows.includes(id)),
  );
  const known = unfinished.length === 0 ? first : undefined;
  const integrations = known?.integrations ?? (await test(whole));
  const scenarios = await playUnlessPassed(
    project,
    due,
    (id) => verdicts.get(id)?.seal,
    async (some) =>
      known?.scenarios.filter((_, at) => some.includes(due[at] as ProjectScenario)) ??
      play(some, new Set(unfinished.map(({ id }) => id))),
  );
  return {
    cells: cells.map(({ cell, result }) => ({ id: cell.id, result })),
    integrations,
    scenarios,
    faults: [
      ...typeFaults,
      ...outdated.filter(({ file }) => !ignored.includes(file)).map(outdatedFile),
      ...unwritten.map(unwrittenCell),
      ...stale.map(staleCell),
      ...ready.flatMap((cell) => {
        const verdict = verdicts.get(cell.id);
        return verdict ? faultsOfVerdict(cell, verdict) : [];
      }),
      ...integrations.flatMap(faultsOfIntegration),
      ...scenarios.flatMap(faultsOfScenario),
    ],
  };
}

/** In clean checkouts of what is saved, as `land` tries it. Without git, in place, as `test` does. */
async function trialOf(
  project: Project,
  session: Session,
  history: Version["history"],
  since?: string,
): Promise<Trial> {
  if (!history) {
    if (since !== undefined) session.warn("Everything is verified, since git has no commit here.");
    const { env, signal } = session;
    const checkout = { around: surroundingsOf(project), folder: project.root, env, signal };
    return {
      ...everythingIn({ project, cells: cellsOfProject(project) }),
      judge: (cells) => verifySaved(project, cells, { env, signal }),
      inCheckout: (work) => work(checkout),
    };
  }
  const context = buildContextOf(project, history.repository, session);
  const base = since === undefined ? undefined : await baseOf(context, since, history.commit);
  const commit = await snapshot(context);
  const affected = base ? await affectedBetween(context, base, commit) : everythingIn(context);
  if (affected.cause) session.report(`${affected.cause} has changed, and may affect any cell.`);
  return {
    ...affected,
    async judge(cells) {
      const verdicts = await verifyAllAt(context, commit, cells, ({ id }, { failure }) =>
        session.report(`${failure ? "✗" : "✓"} ${id}`),
      );
      return [...verdicts].map(([{ id }, it]) => ({ ...it, id, passed: !it.failure }));
    },
    inCheckout: (work) => withCleanCheckout(context, commit, work),
  };
}

/** Where this branch left `since`. Undefined where a shallow clone does not have that commit. */
async function baseOf(
  { repository, warn }: BuildContext,
  since: string,
  head: string,
): Promise<string | undefined> {
  const commit = since.startsWith("-") ? undefined : await commitOf(repository.top, since);
  if (commit !== undefined) return (await mergeBase(repository, commit, head)) ?? commit;
  const isShallow =
    (await git(repository.top, ["rev-parse", "--is-shallow-repository"])) === "true";
  // A CI service gives nothing, or zeros, for a branch's first push, and a lost commit after a forced one.
  if (!isShallow && !/^([0-9a-f]{40,64})?$/.test(since))
    throw new Refusal("unknown-name", `Git knows no branch, tag or commit ${since}.`);
  warn(`Everything is verified, since this clone does not have ${JSON.stringify(since)}.`);
  return undefined;
}
