import { join } from "node:path";
import * as z from "zod";
import { jsonObject } from "../../journal/evidence.js";
import { DEFAULT_LABEL } from "../../manifest/outcomes.js";
import type { ProjectCell } from "../../project/cells.js";
import type { Contract } from "../../project/contract/contract.js";
import { judgeResult } from "../../runtime/judge.js";
import { counted } from "../../syntax/words.js";
import { withScratchFolder } from "../../system/scratch-folder.js";
import { readText } from "../../system/text-file.js";
import { hasTests, isFinished, type Check } from "../check.js";
import type { CellInCheckout } from "../checkout.js";
import { shippedProgram } from "../probe/start.js";
import { runTestsWithStandIn } from "../runners/stand-in.js";

const callSchema = z.object({ input: jsonObject.catch({}), result: z.unknown().optional() });
type Call = z.output<typeof callSchema>;

/** Every outcome that the contract declares is reached by an input, an example or a test. */
export const outcomes: Check = {
  name: "outcomes",
  advice: "Each declared outcome has its case in the purpose: look for the one that you left out.",
  appliesTo: isFinished,
  async run(submission, explorer) {
    const { cell } = submission;
    const { examples, notable, generated, failing } = await explorer().explore();
    const calls = [...examples, ...notable, ...failing, ...generated]
      .filter(({ answer }) => answer.ending === "returned")
      .map(({ trial, answer }) => ({ input: trial.input, result: answer.result }));
    const declared = cell.contracts.flatMap((contract) => {
      const labels = contract.routing.outcomes.flatMap(({ label }) => label ?? []);
      // A `default` edge is there for whatever is left, which may be nothing.
      const owed = labels.length > 1 ? labels.filter((label) => label !== DEFAULT_LABEL) : [];
      return owed.map((label) => ({ contract, label }));
    });
    let unreached = declared.filter(
      (outcome) => !calls.some((call) => mayReach(cell, outcome, call)),
    );
    if (unreached.length > 0 && hasTests(submission)) {
      const ofTests = await callsOfTests(submission);
      unreached = unreached.filter(
        (outcome) => !ofTests.some((call) => mayReach(cell, outcome, call)),
      );
    }
    if (unreached.length === 0) return {};
    const labels = [...new Set(unreached.map(({ label }) => JSON.stringify(label)))];
    return {
      failure: {
        summary: `No input, example or test reaches the outcome ${labels.join(" or ")}.`,
        detail: `The cell was tried on ${counted(generated.length, "input")}. Return that outcome where the purpose calls for it. If it takes a rare input or another state of a resource, add a test that reaches it.`,
      },
    };
  },
};

function mayReach(
  cell: ProjectCell,
  { contract, label }: { contract: Contract; label: string },
  { input, result }: Call,
): boolean {
  const others = cell.contracts.filter((other) => other !== contract).map(({ step }) => step.cell);
  const judgement = judgeResult(contract.step, input, result, others);
  // Without a label, the outcome hangs on data that the cell never sees, and may be this one.
  return judgement.ok && (judgement.label ?? label) === label;
}

function callsOfTests(subject: CellInCheckout): Promise<Call[]> {
  return withScratchFolder(async (scratch) => {
    const log = join(scratch, "calls");
    const spy = `import { appendFileSync } from "node:fs";
const replacement = (...args) => {
  const note = (result) => {
    const seen = ${shippedProgram("probe")}.seenAsCell(${JSON.stringify(subject.cell.impl?.call)}, args, result);
    appendFileSync(${JSON.stringify(log)}, JSON.stringify(seen) + "\\n");
    return result;
  };
  const result = real(...args);
  return typeof result?.then === "function" ? result.then(note) : note(result);
};`;
    await runTestsWithStandIn(subject, { code: spy });
    const lines = (readText(log) ?? "").split("\n").slice(0, -1);
    return lines.map((line) => callSchema.parse(JSON.parse(line)));
  });
}
