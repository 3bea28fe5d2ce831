// What the schemas around say of keys that come with no schema of their own: from a merge, or a resume.
import { hasEach, inputOfStep, outputOfEach } from "../../manifest/each.js";
import { outputSchemasOf } from "../../manifest/outcomes.js";
import type { Step, Transform, Workflow } from "../../manifest/workflow.js";
import { EMPTY_MAP, type MapSchema } from "../../schema/schema.js";
import { anyOf, Shape } from "../contract/shape.js";
import { outputOf } from "./outputs.js";
import type { Plan } from "./plan.js";

/** All that these steps may add. */
export function writtenBy(steps: readonly Step[]): MapSchema {
  return anyOf(steps.flatMap(outputsOf));
}

/** By the input of a plan, which all the items of a list share. */
const known = new WeakMap<Shape, Shape>();

/** What a resume may give where no `resume` schema says so: each key that the workflow declares anywhere. */
export function knownTo({ workflow, input, named }: Plan): Shape {
  const shape = known.get(input) ?? new Shape(anyOf(schemasOf(workflow)), named);
  known.set(input, shape);
  return shape;
}

function schemasOf({ input, output = EMPTY_MAP, steps }: Workflow): MapSchema[] {
  return [
    input,
    output,
    ...[...steps.values()].flatMap((it) => [...inputsOf(it), ...outputsOf(it)]),
  ];
}

function inputsOf(step: Step): MapSchema[] {
  const own = step.kind === "cell" || step.kind === "workflow" ? [inputOfStep(step)] : [];
  return [...own, ...transformsOf(step).map(({ input }) => input)];
}

function outputsOf(step: Step): MapSchema[] {
  const transformed = transformsOf(step).map(({ output }) => output);
  if (hasEach(step)) return [...transformed, outputOfEach(step, outputOf)];
  if (step.kind === "workflow") return [...transformed, outputOf(step.workflow) ?? EMPTY_MAP];
  if (step.kind !== "cell") return transformed;
  return [...transformed, ...outputSchemasOf(step.cell), step.cell.resume ?? EMPTY_MAP];
}

function transformsOf({ transforms }: Step): Transform[] {
  const all = [transforms?.input, transforms?.output, ...(transforms?.byLabel.values() ?? [])];
  return all.filter((transform) => transform !== undefined);
}
