// The architect's one file: a cell's behaviours, with their example data.
import { join } from "node:path";
import * as z from "zod";
import { exampleSchema, type Example } from "../../journal/cycle.js";
import type { Failure } from "../../journal/events.js";
import { planFileOf } from "../../project/cell-files.js";
import type { ProjectCell } from "../../project/cells.js";
import type { Contract } from "../../project/contract/contract.js";
import { TRANSITION } from "../../project/contract/samples.js";
import { judgeResult } from "../../runtime/judge.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { toZod } from "../../schema/zod.js";
import { positionAt } from "../../syntax/source.js";
import { readData } from "../../system/data-file.js";
import { readText } from "../../system/text-file.js";
import type { Check } from "../check.js";

const MOST_BEHAVIOURS = 20;
const LONGEST_PLAN = 100_000;

const planSchema = z.strictObject({
  behaviours: z
    .array(
      z.strictObject({
        title: z
          .string()
          .transform((title) => title.replace(/[\s\p{Cc}]+/gu, " ").trim())
          .pipe(z.string().min(1).max(300)),
        examples: z.array(exampleSchema.extend({ propose: z.boolean().optional() })).min(1),
      }),
    )
    .max(MOST_BEHAVIOURS)
    .default([]),
  contractChange: z.string().trim().min(1).max(4000).optional(),
});
export type Plan = z.output<typeof planSchema>;

/** The architect's plan has the form asked for, and its examples keep to the contract. */
export const plan: Check = {
  name: "plan",
  appliesTo: ({ stage }) => stage === "plan",
  run: ({ cell, folder, attempt }) =>
    attempt ? { failure: attempt.turn?.planFailure } : readPlan(cell, folder),
};

/** The plan in this copy of the project, or why it will not do. */
export function readPlan(cell: ProjectCell, folder: string): { plan?: Plan; failure?: Failure } {
  const file = planFileOf(cell);
  const refusal = (summary: string, detail?: string): { failure: Failure } => ({
    failure: { check: "plan", summary, detail },
  });
  const text = readText(join(folder, file));
  if (text === undefined) return refusal(`It wrote no plan: ${file} is missing.`);
  if (text.length > LONGEST_PLAN) return refusal("The plan is too long: use smaller examples.");
  const { data: written, fault } = readData({ file, text }, "json", join(folder, file));
  if (fault) {
    const { line } = positionAt(fault.span.source, fault.span.start);
    return refusal(`The plan is not JSON, on line ${line + 1}. ${fault.message}`, text);
  }
  const { data: plan, error } = planSchema.safeParse(written);
  if (!plan) return refusal("The plan does not have the form asked for.", z.prettifyError(error));
  const isEmpty = plan.behaviours.length === 0 && plan.contractChange === undefined;
  if (isEmpty && isUnwritten(cell, readText(join(folder, cell.files.source)))) {
    return refusal("The plan has no behaviour, and the cell is not written yet.");
  }
  const faults = plan.behaviours.flatMap(({ title, examples }) =>
    examples.flatMap((example) => {
      const byContract = cell.contracts.map((contract) => faultOf(contract, example));
      return byContract.every(Boolean) ? `${JSON.stringify(title)}: ${byContract[0]}` : [];
    }),
  );
  if (faults.length === 0) return { plan };
  return refusal("An example of the plan breaks the contract.", faults.join("\n"));
}

function faultOf({ step, routing }: Contract, example: Example): string | undefined {
  const { input, output, transition } = example;
  const { error } = toZod(step.cell.input).safeParse(input);
  if (error) return `its input is refused. ${z.prettifyError(error).replace(/\s+/g, " ")}`;
  if (transition !== undefined && routing.outcomes.every(({ label }) => label !== transition)) {
    return `the cell has no outcome ${JSON.stringify(transition)}.`;
  }
  if (output === undefined) return undefined;
  const named = routing.by === "transition" && transition !== undefined;
  const result = { ...(named && { [TRANSITION]: transition }), ...output };
  const judgement = judgeResult(step, input, result);
  if (!judgement.ok) return judgement.message;
  const { label = transition } = judgement;
  if (transition === undefined || label === transition) return undefined;
  return `that output takes the outcome ${JSON.stringify(label)}.`;
}
