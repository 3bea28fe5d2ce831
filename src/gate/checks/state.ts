import { importsIn } from "../../project/source/imports.js";
import { listed } from "../../syntax/words.js";
import { describeAnswer } from "../behaviour/repeat.js";
import { isCallable, type Check } from "../check.js";
import { codeIn } from "../checkout.js";
import { shown } from "../probe/probe.js";

/** The same input, on fresh fakes, gives the same result and the same calls. */
export const state: Check = {
  name: "state",
  advice: "Keep nothing between calls. What must last belongs in a resource.",
  appliesTo: isCallable,
  async run({ cell, folder }, explorer) {
    const { kept, unsteady, varying } = await explorer().repeat();
    const imports = importsIn(codeIn({ cell, folder }));
    const isAlone =
      cell.requires.length === 0 &&
      cell.contracts.every(({ step }) => step.cell.ambient.length === 0) &&
      imports.every(({ specifier }) => /\.contract(\.[jt]s)?$/.test(specifier));
    // Otherwise shared code, a fake or something that `ambient` allows may be what varies.
    const difference = kept ?? (isAlone ? unsteady : undefined);
    if (!difference) {
      if (varying.size === 0) return {};
      const warning = `These differ from one call to the next, so the gate cannot vouch for them: ${listed([...varying])}.`;
      return { warnings: [warning] };
    }
    const [first, later] = difference.answers.map((answer) => describeAnswer(answer));
    return {
      failure: {
        summary: "It keeps state between calls: the same input, on fresh fakes, goes another way.",
        detail: `At first it ${first}.\nLater it ${later}.`,
        input: shown(difference.trial.input),
      },
    };
  },
};
