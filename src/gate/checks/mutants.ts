import { counted } from "../../syntax/words.js";
import { MutantRunner } from "../behaviour/mutants.js";
import { openPointsOf } from "../behaviour/open-points.js";
import { isFinished, type Check } from "../check.js";

/** Finds what nobody has vouched for. An open point refuses nothing. */
export const mutants: Check = {
  name: "mutants",
  appliesTo: isFinished,
  async run(_, explorer) {
    const runner = await MutantRunner.of(explorer());
    const mutation = await runner.judgeAll();
    const { caught: by, survivors, untried } = mutation;
    const { generated, failing } = runner.exploration;
    const reached = new Set(
      [...generated, ...failing].flatMap(({ answer }) => answer.features ?? []),
    );
    const branches = explorer().code?.branches ?? [];
    const caught = by.examples + by.rules + by.schema;
    return {
      evidence: {
        inputs: generated.length,
        branches: {
          total: branches.length,
          reached: branches.filter((one) => reached.has(one)).length,
        },
        mutants: caught + survivors.length + untried,
        caught,
        by,
        open: await openPointsOf(runner, mutation),
      },
      warnings:
        untried > 0
          ? [`Time ran out before ${counted(untried, "mutant")}. Raise "testSeconds" to try them.`]
          : [],
    };
  },
};
