import { isDeepStrictEqual } from "node:util";
import type { ProjectCell } from "../../project/cells.js";
import { sampleResults } from "../../project/contract/samples.js";
import { isJsonObject } from "../../schema/example.js";
import { literalOf } from "../../schema/literal.js";
import type { Json, JsonObject } from "../../schema/value.js";
import { isCallable, type Check, type CheckResult } from "../check.js";
import type { Checkout } from "../checkout.js";
import { runTestsWithStandIn } from "../runners/stand-in.js";

const MOST_STAND_INS = 3;

/** The tests must notice when the cell is swapped for one that always gives the same answer. */
export const teeth: Check = {
  name: "teeth",
  advice: "Assert values, not shapes.",
  appliesTo: isCallable,
  run: (submission) => checkTeeth(submission.cell, submission),
};

async function checkTeeth(cell: ProjectCell, checkout: Checkout): Promise<CheckResult> {
  const answers = constantAnswers(cell);
  if (answers.length < 2) return { skipped: true };
  for (const answer of answers) {
    if (await failsWith(answer, cell, checkout)) return {};
  }
  return {
    failure: {
      summary:
        "Its tests pass whatever the cell answers: import it by its path, and assert the values that it should give.",
      detail: `They passed with the cell swapped for one that always returns:\n${answers.map(literalOf).join("\nand for one that always returns:\n")}`,
    },
  };
}

/** Valid results that differ in as many values as can be, so that any asserted value varies. */
export function constantAnswers({ contracts: [contract] }: ProjectCell): JsonObject[] {
  const candidates = contract.routing.outcomes.flatMap((outcome) =>
    sampleResults(contract, outcome),
  );
  const chosen: JsonObject[] = [];
  while (chosen.length < MOST_STAND_INS) {
    const seen = new Set(chosen.flatMap((answer) => valuesIn(answer)));
    const novelty = (answer: JsonObject): number =>
      valuesIn(answer).filter((value) => !seen.has(value)).length;
    const [next] = candidates
      .filter((answer) => !chosen.some((other) => isDeepStrictEqual(answer, other)))
      .sort((one, other) => novelty(other) - novelty(one));
    if (!next) break;
    chosen.push(next);
  }
  return chosen;
}

/** Each value at any depth, with the way to it. A list counts as one value. */
function valuesIn(value: Json, path = ""): string[] {
  if (!isJsonObject(value)) return [`${path} ${JSON.stringify(value)}`];
  return Object.entries(value).flatMap(([key, item]) => valuesIn(item, `${path}/${key}`));
}

/** Async only where the cell is, or a test that does not await would fail for that alone. */
async function failsWith(
  answer: JsonObject,
  cell: ProjectCell,
  checkout: Checkout,
): Promise<boolean> {
  const standIn = `const answer = () => (${literalOf(answer)});
const replacement = real.constructor.name === "AsyncFunction" ? async () => answer() : answer;`;
  return (await runTestsWithStandIn(cell, checkout, standIn)).fault !== undefined;
}
