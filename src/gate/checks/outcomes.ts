import { join } from "node:path";
import * as z from "zod";
import type { ProjectCell } from "../../project/cells.js";
import { examplesOf } from "../../project/contract/samples.js";
import { judgeResult } from "../../runtime/judge.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { withScratchFolder } from "../../system/scratch-folder.js";
import { readText } from "../../system/text-file.js";
import { isCallable, type Check, type CheckResult } from "../check.js";
import type { Checkout } from "../checkout.js";
import { runTestsWithStandIn } from "../runners/stand-in.js";

const callSchema = z.object({
  input: z.custom<Record<string, unknown>>(isPlainObject).catch({}),
  result: z.unknown().optional(),
});

/** Reports each outcome that neither an example nor one of the cell's tests reaches. */
export const outcomes: Check = {
  name: "outcomes",
  appliesTo: isCallable,
  run: (submission) => checkOutcomes(submission.cell, submission),
};

async function checkOutcomes(cell: ProjectCell, checkout: Checkout): Promise<CheckResult> {
  const open = cell.contracts.flatMap((contract) => {
    const { outcomes } = contract.routing;
    const shown = new Set(examplesOf(contract).map(({ transition }) => transition));
    const labels = outcomes.length > 1 ? outcomes.flatMap(({ label }) => label ?? []) : [];
    return labels
      .filter((label) => !shown.has(label))
      .map((label) => ({ step: contract.step, label }));
  });
  if (open.length === 0) return {};

  const calls = await callsOfTests(cell, checkout);
  const definitions = cell.contracts.map(({ step }) => step.cell);
  const unreached = open.filter(({ step, label }) =>
    calls.every(({ input, result }) => {
      const judgement = judgeResult(
        step,
        input,
        result,
        definitions.filter((other) => other !== step.cell),
      );
      // Without a label, the outcome hangs on data that the cell never sees, and may be this one.
      return !judgement.ok || (judgement.label ?? label) !== label;
    }),
  );
  const labels = new Set(unreached.map(({ label }) => label));
  return {
    warnings: [...labels].map(
      (label) => `No test or example reaches the outcome ${JSON.stringify(label)}.`,
    ),
  };
}

function callsOfTests(
  cell: ProjectCell,
  checkout: Checkout,
): Promise<z.output<typeof callSchema>[]> {
  return withScratchFolder(async (scratch) => {
    const log = join(scratch, "calls");
    const spy = `import { appendFileSync } from "node:fs";
const replacement = (resources, input, context) => {
  const note = (result) => {
    appendFileSync(${JSON.stringify(log)}, JSON.stringify({ input, result }) + "\\n");
    return result;
  };
  const result = real(resources, input, context);
  return typeof result?.then === "function" ? result.then(note) : note(result);
};`;
    await runTestsWithStandIn(cell, checkout, spy);
    const lines = (readText(log) ?? "").split("\n").slice(0, -1);
    return lines.map((line) => callSchema.parse(JSON.parse(line)));
  });
}
