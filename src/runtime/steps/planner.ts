import { hasEach, inputOfStep, itemInputOf, itemOutcomesOf } from "../../manifest/each.js";
import { testOf } from "../../manifest/evaluate.js";
import { exitsOfPlainEnd } from "../../manifest/exits.js";
import type {
  CellStep,
  Interceptor,
  Step,
  Transform,
  Transforms,
  Workflow,
} from "../../manifest/workflow.js";
import { entryOf } from "../../schema/parts.js";
import { Secrets } from "../../schema/secrets.js";
import { namingFor, type Naming } from "../../syntax/spelling.js";
import type { CheckedWorkflow } from "../checked-workflow.js";
import { OutputContract } from "../contract/contract.js";
import { Shape } from "../contract/shape.js";
import { messageOf } from "../data.js";
import { CompileError } from "../errors.js";
import { secretsOf } from "../secrets/workflow-secrets.js";
import { outputOf } from "./outputs.js";
import type { Plan, StepPlan, TransformPlan, TransformPlans } from "./plan.js";
import { nameOf } from "./result.js";

interface Setting {
  readonly path: readonly string[];
  /** Those of this workflow and of the ones that hold it, outermost first. */
  readonly interceptors: readonly Interceptor[];
  readonly outputKeys: CheckedWorkflow["outputKeys"];
  readonly named: Naming;
  readonly secrets: Secrets;
}

/** Throws a CompileError on a schema that cannot be used. */
export function planOf({ workflow, outputKeys }: CheckedWorkflow): Plan {
  const named = namingFor(workflow.span);
  try {
    const secrets = secretsOf(workflow);
    return planWorkflow(workflow, { path: [], interceptors: [], outputKeys, named, secrets });
  } catch (error) {
    const message = `A schema of ${named(workflow.id)} cannot be used: ${messageOf(error)}.`;
    throw new CompileError([{ kind: "schema", name: workflow.id, message }]);
  }
}

/** Every step of a plan, however deep. */
export function stepsWithin({ steps }: Plan): StepPlan[] {
  return [...steps.values()].flatMap(stepsIn);
}

/** A step, and every step inside it. */
export function stepsIn(step: StepPlan): StepPlan[] {
  if (step.kind === "cell") return [step];
  if (step.kind === "each") return [step, ...stepsIn(step.item)];
  if (step.kind === "workflow") return [step, ...stepsWithin(step.plan)];
  return [step, ...step.members.flatMap(({ plan }) => stepsIn(plan))];
}

function planWorkflow(workflow: Workflow, outer: Setting): Plan {
  const setting = { ...outer, interceptors: [...outer.interceptors, ...workflow.interceptors] };
  const all = [...workflow.steps.values()];
  const members = new Set(
    all.flatMap((step) => (step.kind === "join" ? step.members.map(({ name }) => name) : [])),
  );
  const steps = all.filter(({ name, edges }) => edges.length > 0 || !members.has(name));
  const { path, named, secrets } = outer;
  return {
    workflow,
    path,
    named,
    secrets,
    input: new Shape(workflow.input, named),
    output: workflow.output && new Shape(workflow.output, named),
    outcomes: new Map(
      [...(workflow.outcomes ?? [])].map(([it, keys]) => [it, new Shape(keys, named)]),
    ),
    plainExits: exitsOfPlainEnd(workflow).map(([exit]) => exit),
    steps: new Map(steps.map((step) => [step.name, planStep(step, workflow, setting)])),
  };
}

function planStep(step: Step | undefined, workflow: Workflow, outer: Setting): StepPlan {
  if (!step || step.kind === "unresolved") throw new Error("a step has no definition");
  const cell = step.name;
  const path = Object.freeze([...outer.path, cell]);
  const { named } = outer;
  const name = nameOf(path, named);
  const transforms = step.transforms && planTransforms(step.transforms, named);
  if (hasEach(step)) {
    const { each, dispatches } = step;
    const whole = { dispatches: [], timeoutMs: undefined, resilience: undefined };
    const alone = { each: undefined, edges: [], onError: undefined, transforms: undefined };
    const item = planStep({ ...step, ...alone }, workflow, outer);
    const declared = entryOf(itemInputOf(step), each.as.name)?.schema;
    return {
      kind: "each",
      step: { ...step, ...whole },
      place: { ...item.place },
      name,
      named,
      transforms,
      each,
      item,
      input: new Shape(inputOfStep(step), named),
      hasOutcomes: (itemOutcomesOf(step, outputOf)?.length ?? 0) > 1,
      dispatchesSee: dispatches.length > 0 ? declared : undefined,
    };
  }
  const interceptors = outer.interceptors.map((interceptor) => widened(interceptor, cell));
  if (step.kind === "cell") {
    const inScope = interceptors.filter((interceptor) => covers(interceptor, step));
    return {
      kind: "cell",
      step,
      place: { cell, id: step.cell.id, path },
      name,
      transforms,
      input: new Shape(step.cell.input, named),
      contract: new OutputContract(step, outer.outputKeys.get(step.cell.id) ?? [], named),
      resume: step.cell.resume && new Shape(step.cell.resume, named),
      pre: inScope.flatMap(({ pre }) => pre?.name ?? []),
      post: inScope.flatMap(({ post }) => post?.name ?? []).reverse(),
    };
  }
  const dispatches = step.dispatches.map(({ label, predicate }) => {
    return { label: label.name, test: testOf(predicate) };
  });
  if (step.kind === "join") {
    const members = step.members.map((member) => {
      const setting = { ...outer, path, interceptors };
      return {
        plan: planStep(workflow.steps.get(member.name), workflow, setting),
        optional: member.optional,
      };
    });
    return { kind: "join", step, place: { cell, path }, name, transforms, dispatches, members };
  }
  // Names mean nothing inside another workflow.
  const inherited = interceptors.filter(({ scope }) => scope.kind !== "cells");
  return {
    kind: "workflow",
    step,
    place: { cell, id: step.workflow.id, path },
    name,
    transforms,
    dispatches,
    plan: planWorkflow(step.workflow, { ...outer, path, interceptors: inherited }),
    carries: outputOf(step.workflow)?.entries.map(({ key }) => key) ?? [],
  };
}

/** An interceptor that names a step covers every cell within it. */
function widened(interceptor: Interceptor, name: string): Interceptor {
  const { scope } = interceptor;
  const namesIt = scope.kind === "cells" && scope.cells.some((cell) => cell.name === name);
  return namesIt ? { ...interceptor, scope: { kind: "all" } } : interceptor;
}

function covers({ scope }: Interceptor, { cell }: CellStep): boolean {
  if (scope.kind !== "id-match") return scope.kind === "all";
  const parts = scope.glob.split("*").map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(cell.id);
}

function planTransforms({ input, output, byLabel }: Transforms, named: Naming): TransformPlans {
  return {
    input: input && planTransform(input, named),
    output: output && planTransform(output, named),
    byLabel: new Map(
      [...byLabel].map(([label, transform]) => [label, planTransform(transform, named)]),
    ),
  };
}

function planTransform({ fn, input, output }: Transform, named: Naming): TransformPlan {
  return { fn: fn.name, input: new Shape(input, named), output: new Shape(output, named) };
}
