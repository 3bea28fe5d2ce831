import { opaqueFormsIn } from "../../manifest/evaluate.js";
import { inQuotes, type Naming } from "../../syntax/spelling.js";
import { messageOf, own, preview } from "../data.js";
import { CompileError, type CompileProblem } from "../errors.js";
import type { CellPlan, Plan, StepPlan } from "../steps/plan.js";
import { stepsWithin } from "../steps/planner.js";
import type { ResourceDefinition, Supplies } from "../types.js";
import type { Code } from "./engine.js";
import { policyOf, type Policy } from "./policies.js";
import { Resources } from "./resources.js";

/** Each name, with a step that needs it. */
export type Needs = Record<"cells" | "resources" | "functions", Map<string, string>>;

export function needsOf(plan: Plan): Needs {
  const steps = stepsWithin(plan);
  const collect = (namesOf: (step: StepPlan) => readonly string[]): Map<string, string> =>
    new Map(steps.flatMap((step) => namesOf(step).map((name) => [name, step.name])));
  return {
    cells: collect(({ step }) => (step.kind === "cell" && !step.cell.prompt ? [step.cell.id] : [])),
    resources: collect(({ step }) =>
      step.kind === "cell" ? step.cell.requires.map(({ name }) => name) : [],
    ),
    functions: collect(functionsOf),
  };
}

function functionsOf(plan: StepPlan): string[] {
  const { input, output, byLabel } = plan.transforms ?? {};
  return [
    ...[input, output, ...(byLabel?.values() ?? [])].map((transform) => transform?.fn),
    ...(plan.kind === "cell" ? [...plan.pre, ...plan.post] : []),
    plan.kind === "join" ? plan.step.mergeFunction : undefined,
  ].filter((name) => name !== undefined);
}

/** Matches a plan with the application's code, or throws a CompileError. */
export function bind(plan: Plan, supplies: Supplies): { code: Code; resources: Resources } {
  const needs = needsOf(plan);
  const steps = stepsWithin(plan);
  const problems = steps.flatMap((step) => opaquePredicatesOf(step, plan.named));
  const code = {
    cells: callablesOf("cell", needs.cells, supplies.cells, problems),
    functions: callablesOf("function", needs.functions, supplies.functions, problems),
    policies: policiesOf(steps, problems),
  };
  const resources = inOpeningOrder(needs.resources, supplies.resources ?? {}, problems);
  if (problems.length > 0) throw new CompileError(problems.map((it) => withAdvice(it, steps)));
  return { code, resources: new Resources(resources) };
}

/** An application that lacks the resource of a prompt is told of the ready-made one. */
export function withAdvice(problem: CompileProblem, steps: readonly StepPlan[]): CompileProblem {
  const { kind, name, message } = problem;
  const [prompt] = steps.flatMap(({ step }) => {
    return step.kind === "cell" && step.cell.requires[0]?.name === name
      ? (step.cell.prompt ?? [])
      : [];
  });
  if (kind !== "resource" || !prompt) return problem;
  const maker = prompt.agent ? "codingAgent" : "anthropicModel";
  return { ...problem, message: `${message} ${maker}() from "mycelium/models" makes one.` };
}

function opaquePredicatesOf(plan: StepPlan, named: Naming): CompileProblem[] {
  return plan.step.dispatches.flatMap(({ label, predicate }) =>
    opaqueFormsIn(predicate.body).map((name): CompileProblem => {
      const dispatch = `The dispatch ${named(label.name)} of ${plan.name}`;
      const message = `${dispatch} uses ${name}, which a predicate may not: let the cell decide it.`;
      return { kind: "predicate", name, message };
    }),
  );
}

function callablesOf(
  kind: "cell" | "function",
  needed: Map<string, string>,
  supplied: Readonly<Record<string, unknown>> = {},
  problems: CompileProblem[],
): Code["cells"] {
  const callables = new Map<string, (...args: unknown[]) => unknown>();
  for (const [name, step] of needed) {
    const value = own(supplied, name);
    if (typeof value === "function") {
      callables.set(name, value as (...args: unknown[]) => unknown);
    } else {
      const fault =
        value === undefined ? "is not supplied" : `is ${preview(value)}, not a function`;
      problems.push({ kind, name, message: `The ${kind} ${name}, which ${step} needs, ${fault}.` });
    }
  }
  return callables;
}

/** The resources of one cell that is called alone, or a CompileError. */
export function resourcesFor(plan: CellPlan, given: Supplies["resources"]): Resources {
  const problems: CompileProblem[] = [];
  const required = new Map(plan.step.cell.requires.map(({ name }) => [name, plan.name]));
  const definitions = inOpeningOrder(required, given ?? {}, problems);
  if (problems.length > 0) throw new CompileError(problems);
  return new Resources(definitions);
}

function policiesOf(steps: readonly StepPlan[], problems: CompileProblem[]): Code["policies"] {
  const policies = new Map<StepPlan, Policy>();
  for (const plan of steps) {
    try {
      if (plan.step.resilience) policies.set(plan, policyOf(plan.step.resilience));
    } catch (error) {
      const message = `The resilience of ${plan.name} is wrong: ${messageOf(error)}.`;
      problems.push({ kind: "workflow", name: plan.place.cell, message });
    }
  }
  return policies;
}

/** In the order of their definitions, except that each follows those that it needs. */
export function inOpeningOrder(
  required: Map<string, string>,
  definitions: NonNullable<Supplies["resources"]>,
  problems: CompileProblem[],
): [string, ResourceDefinition][] {
  const ordered = new Map<string, ResourceDefinition>();
  const add = (name: string, user: string, dependents: readonly string[]): void => {
    if (ordered.has(name)) return;
    const definition = own(definitions, name) as ResourceDefinition | undefined;
    const fault = dependents.includes(name) ? "needs itself" : faultOf(definition);
    if (fault !== undefined || !definition) {
      const message = `The resource ${inQuotes(name)}, which ${user} needs, ${fault ?? ""}.`;
      problems.push({ kind: "resource", name, message });
      return;
    }
    for (const needed of definition.needs ?? []) add(needed, inQuotes(name), [...dependents, name]);
    ordered.set(name, definition);
  };
  for (const name of new Set([...Object.keys(definitions), ...required.keys()])) {
    const step = required.get(name);
    if (step !== undefined) add(name, step, []);
  }
  for (const [name, { lifetime, needs = [] }] of ordered) {
    const shortLived = needs.find((needed) => ordered.get(needed)?.lifetime === "run");
    if (lifetime === "run" || shortLived === undefined) continue;
    const message = `The resource ${inQuotes(name)} would outlive ${inQuotes(shortLived)}, which it needs.`;
    problems.push({ kind: "resource", name, message });
  }
  return [...ordered];
}

function faultOf(definition: Partial<ResourceDefinition> | undefined): string | undefined {
  if (!definition) return "is not supplied";
  if (typeof definition.open !== "function") return "has no open function";
  const { lifetime = "process" } = definition;
  if (lifetime === "process" && definition.savepoint) {
    return 'has a savepoint, which takes the lifetime "run"';
  }
  if (lifetime === "process" || lifetime === "run") return undefined;
  return `has the lifetime ${preview(lifetime)}, where "process" or "run" is due`;
}
