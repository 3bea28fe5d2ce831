import { checkScenarios } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import { canonical, meaningOfScenario } from "../manifest/meaning.js";
import type { Scenario, Workflow } from "../manifest/workflow.js";
import { nearMiss } from "../syntax/near-miss.js";
import { digestOf } from "../system/digest.js";
import { Refusal } from "../system/refusal.js";
import { cellIdsOf } from "./cells.js";
import { workflowsWithin } from "./conductors.js";
import type { Project } from "./project.js";
import { errorsIn } from "./selection.js";

export interface ProjectScenario {
  readonly scenario: Scenario;
  /** The workflow that it is written in. */
  readonly owner: Workflow;
  /** Those that it runs. */
  readonly workflows: readonly Workflow[];
}

export function scenariosOf({ catalog }: Project, owner: Workflow): ProjectScenario[] {
  return (owner.scenarios ?? []).map((scenario) => {
    const workflows = scenario.runs.flatMap(
      ({ workflow }) => catalog.workflowNamed(workflow.name, owner) ?? [],
    );
    return { scenario, owner, workflows: [...new Set(workflows)] };
  });
}

/** Those that stand in one of these workflows, or run one. A chain is due wherever a part of it changes. */
export function scenariosAbout(project: Project, some: readonly Workflow[]): ProjectScenario[] {
  const ids = new Set(some.map(({ id }) => id));
  return project.catalog
    .workflows()
    .flatMap((owner) => scenariosOf(project, owner))
    .filter(({ owner, workflows }) => [owner, ...workflows].some(({ id }) => ids.has(id)));
}

/** Two workflows may each have one of this name. */
export function scenariosNamed(all: readonly ProjectScenario[], name: string): ProjectScenario[] {
  const named = all.filter(({ scenario }) => scenario.name === name);
  if (named.length > 0) return named;
  const names = all.map(({ scenario }) => scenario.name);
  const meant = nearMiss(name, names);
  const hint = meant ? `Did you mean ${JSON.stringify(meant)}?` : '"mycelium status" lists them.';
  throw new Refusal("unknown-name", `No scenario here is named ${JSON.stringify(name)}. ${hint}`);
}

/** Every cell with code that it may come to. */
export function cellIdsOfScenario({ workflows }: ProjectScenario): string[] {
  return [...new Set(workflows.flatMap(cellIdsOf))];
}

const digests = new WeakMap<Workflow, string>();

/** Changes with the scenario, and with how any workflow that it runs is put together. */
export function digestOfScenario({ scenario, workflows }: ProjectScenario): string {
  const wirings = workflows.flatMap(workflowsWithin).map((workflow) => {
    const { input, output, outcomes, interceptors } = workflow;
    const digest =
      digests.get(workflow) ??
      digestOf(canonical([input, output, outcomes, interceptors, stepsOf(workflow)]));
    digests.set(workflow, digest);
    return digest;
  });
  return digestOf(canonical(meaningOfScenario({ ...scenario, doc: "" })), ...wirings);
}

function stepsOf({ steps }: Workflow): unknown[] {
  return [...steps.values()].map((step) => {
    if (step.kind === "workflow") return { ...step, workflow: step.workflow.id };
    return step.kind === "cell" ? { ...step, cell: { ...step.cell, examples: [], doc: "" } } : step;
  });
}

/** What keeps the scenarios about these workflows from being run. */
export function scenarioErrorsIn(project: Project, some: readonly Workflow[]): Finding[] {
  const scenarios = scenariosAbout(project, some);
  const owners = new Set(scenarios.map(({ owner }) => owner));
  const others = scenarios.flatMap(({ owner, workflows }) =>
    [owner, ...workflows].flatMap(workflowsWithin),
  );
  return [
    ...[...owners].flatMap((owner) => checkScenarios(project.catalog, owner)),
    ...errorsIn(others.filter((it) => !some.includes(it))),
  ];
}

/** By meaning, so a new spelling or a sample that is written out is no change. */
export function scenarioChanges(
  before: Project,
  after: Project,
): { workflow: string; name: string; change: "added" | "changed" | "removed" }[] {
  const meaningsIn = ({ catalog }: Project): Map<string, string> =>
    new Map(
      catalog
        .workflows()
        .flatMap(({ id, scenarios = [] }) =>
          scenarios.map((it) => [JSON.stringify([id, it.name]), canonical(meaningOfScenario(it))]),
        ),
    );
  const [old, now] = [meaningsIn(before), meaningsIn(after)];
  return [...new Set([...now.keys(), ...old.keys()])].flatMap((key) => {
    const [workflow, name] = JSON.parse(key) as [string, string];
    if (old.get(key) === now.get(key)) return [];
    return {
      workflow,
      name,
      change: !old.has(key) ? "added" : now.has(key) ? "changed" : "removed",
    };
  });
}
