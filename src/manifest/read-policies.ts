import type { Scope } from "../schema/malli/registry.js";
import { fieldOf, type Form } from "../syntax/form.js";
import { nearMiss, suggesting } from "../syntax/near-miss.js";
import type { Report } from "../syntax/problem.js";
import { printKey } from "../syntax/words.js";
import { reportAt, type Draft, type Drafts, type Section } from "./draft.js";
import {
  need,
  readAmount,
  readFields,
  readFunction,
  readMention,
  readMentions,
  readTable,
} from "./fields.js";
import {
  EDGE_TRANSFORMS,
  ERROR_GROUP,
  keysOf,
  RESILIENCE,
  STEP_TRANSFORMS,
  TRANSFORM,
  type Amount,
  type MapShape,
} from "./grammar.js";
import { readKeys } from "./read-contract.js";
import type { Resilience, Transform } from "./workflow.js";

/** Time-outs, resilience, transforms and error groups. */
export function readPolicies(section: Section, drafts: Drafts): void {
  const { fields, rename, scope } = section;
  const forEachStep = (table: Form | undefined, read: StepReader): void => {
    for (const row of readTable(table, scope.report)) {
      const draft = drafts.find(rename(row));
      if (draft) read(row.value, draft, reportAt(draft.name, scope.report));
    }
  };
  forEachStep(fields.timeouts, (form, draft, report) => {
    draft.timeoutMs = readAmount(form, report, 1);
    draft.isBroken ||= draft.timeoutMs === undefined && form.kind !== "nil";
  });
  forEachStep(fields.resilience, (form, draft, report) => {
    draft.resilience = readResilience(form, report);
  });
  forEachStep(fields.transforms, (form, draft, report) => {
    readTransforms(form, draft, { ...scope, report });
  });
  for (const { value } of readTable(fields["error-groups"], scope.report)) {
    readErrorGroup(value, section, drafts);
  }
}

type StepReader = (form: Form, draft: Draft, report: Report) => void;

function readErrorGroup(form: Form, { rename, scope: { report } }: Section, drafts: Drafts): void {
  const fields = readFields(form, ERROR_GROUP, report);
  const handler = readMention(need(form, fields, "on-error", report), report);
  for (const member of readMentions(need(form, fields, "cells", report), report)) {
    const draft = drafts.find(rename(member));
    if (draft) draft.onError ??= handler && rename(handler);
  }
}

function readResilience(form: Form, report: Report): Resilience {
  const policies = readFields(form, RESILIENCE, report);
  const read = (policy: keyof typeof policies): Record<string, number> | undefined => {
    const written = policies[policy];
    if (!written) return undefined;
    const shape: MapShape<Record<string, Amount>> = RESILIENCE.fields[policy];
    const fields = readFields(written, shape, report);
    if (policy === "timeout") need(written, fields, "timeout-ms", report);
    const settings = Object.entries(shape.fields).flatMap(([key, { least }]) => {
      const amount = readAmount(fields[key], report, least);
      return amount === undefined ? [] : [[camelCase(key), amount] as const];
    });
    return Object.fromEntries(settings);
  };
  const timeoutMs = read("timeout")?.timeoutMs;
  return {
    timeout: timeoutMs === undefined ? undefined : { timeoutMs },
    retry: read("retry"),
    circuitBreaker: read("circuit-breaker"),
    bulkhead: read("bulkhead"),
    rateLimiter: read("rate-limiter"),
  };
}

function camelCase(key: string): string {
  return key.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
}

const SIDES: string[] = keysOf(STEP_TRANSFORMS.fields);

function readTransforms(form: Form, draft: Draft, scope: Scope): void {
  const { report } = scope;
  const read = (written: Form | undefined): Transform | undefined => {
    if (!written || written.kind === "nil") return undefined;
    const transform = readTransform(written, scope);
    draft.isBroken ||= !transform;
    return transform;
  };
  const byLabel = new Map<string, Transform>();
  const sides = new Map(SIDES.map((side) => [side, fieldOf(form, side)]));
  for (const { name, span, value } of readTable(form, report)) {
    if (SIDES.includes(name)) continue;
    const meant = fieldOf(value, "fn") && nearMiss(name, SIDES);
    if (meant) {
      report({
        code: "misspelt-key",
        span,
        ...suggesting(`${printKey(name)} means nothing here.`, meant),
      });
      sides.set(meant, sides.get(meant) ?? value);
      continue;
    }
    const transform = read(readFields(value, EDGE_TRANSFORMS, report).output);
    if (transform) byLabel.set(name, transform);
    if (draft.edges.some(({ label }) => label === undefined || label.name === name)) continue;
    report({
      code: "bad-value",
      span,
      message: `${printKey(draft.name)} has no edge labelled ${printKey(name)}.`,
    });
  }
  const [input, output] = [...sides.values()].map(read);
  draft.transforms = { input, output, byLabel };
}

function readTransform(form: Form, scope: Scope): Transform | undefined {
  const fields = readFields(form, TRANSFORM, scope.report);
  const fn = readFunction(need(form, fields, "fn", scope.report));
  const schema = readFields(fields.schema, TRANSFORM.fields.schema, scope.report);
  const [input, output] = [readKeys(schema.input, scope), readKeys(schema.output, scope)];
  return fn && input && output && { fn, input, output };
}
