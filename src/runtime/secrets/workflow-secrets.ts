import { hasEach, inputOfStep, outputOfEach } from "../../manifest/each.js";
import type { Step, Workflow } from "../../manifest/workflow.js";
import type { Schema } from "../../schema/schema.js";
import { Secrets } from "../../schema/secrets.js";
import { outputOf } from "../steps/outputs.js";

/** Where secrets can be in a run's map. A mark in any one of its contracts holds for the whole run. */
export function secretsOf(outermost: Workflow | undefined): Secrets {
  const workflows = new Set(outermost && [outermost]);
  const schemas: (Schema | undefined)[] = [];
  for (const { input, output, steps, triggers = [] } of workflows) {
    schemas.push(input, output);
    for (const trigger of triggers) if (trigger.type === "webhook") schemas.push(trigger.body);
    for (const step of steps.values()) {
      if (step.kind === "workflow") workflows.add(step.workflow);
      schemas.push(...schemasOf(step));
      if (hasEach(step)) schemas.push(inputOfStep(step), outputOfEach(step, outputOf));
    }
  }
  return Secrets.in(schemas.filter((schema) => schema !== undefined));
}

function schemasOf(step: Step): (Schema | undefined)[] {
  const { transforms } = step;
  const all = transforms
    ? [transforms.input, transforms.output, ...transforms.byLabel.values()]
    : [];
  const ofTransforms = all.flatMap((transform) => [transform?.input, transform?.output]);
  if (step.kind !== "cell") return ofTransforms;
  const { input, output, resume } = step.cell;
  const outputs = output.kind === "single" ? [output.schema] : output.schemas.values();
  return [input, ...outputs, resume, ...ofTransforms];
}
