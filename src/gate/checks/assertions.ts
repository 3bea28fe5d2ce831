import { join } from "node:path";
import type { ProjectCell } from "../../project/cells.js";
import { sampleResults, TRANSITION } from "../../project/contract/samples.js";
import { isJsonObject } from "../../schema/example.js";
import { jsonEquals } from "../../schema/json-equality.js";
import type { Json } from "../../schema/value.js";
import { compiledModulesOf } from "../../system/loader/compiled-modules.js";
import { bullets } from "../../system/markdown.js";
import type { Exploration, Explorer } from "../behaviour/explorer.js";
import { faultIn } from "../behaviour/faults.js";
import { MutantRunner } from "../behaviour/mutants.js";
import { hasTests, isFinished, type Check } from "../check.js";
import type { Tried } from "../inputs/trial.js";
import { outputIn } from "../probe/facets.js";
import type { Change } from "../probe/instrument.js";
import { shippedProgram } from "../probe/start.js";
import { compileTestsWithStandIn, runTestsWithStandIn, type StandIn } from "../runners/stand-in.js";

const MOST_MUTANTS = 4;
const OTHER_VALUES = 3;

/** The worker's tests assert something of value: they notice at least one of the cell's mutants. */
export const assertions: Check = {
  name: "teeth",
  advice: "Assert values, not shapes.",
  appliesTo: (submission) => isFinished(submission) && hasTests(submission),
  async run(submission, explorer) {
    const others = otherValuesOf(submission.cell, await explorer().explore());
    const isNoticed = async (standIn: StandIn): Promise<boolean> =>
      (await isNoticedInProbe(explorer(), standIn)) ||
      (await runTestsWithStandIn(submission, standIn)).fault !== undefined;
    const unnoticed: string[] = [];
    if (Object.keys(others).length > 0) {
      if (await isNoticed({ code: withAllValuesChanged(submission.cell, others) })) return {};
      unnoticed.push("with every value of its result changed");
    }
    const { code } = explorer();
    // A mutant of such a cell needs the gate's fakes, which its tests do not give it.
    const isFaked = Boolean(submission.cell.impl?.fakes.length);
    const mutants = isFaked ? [] : await boldestMutantsOf(await MutantRunner.of(explorer()));
    for (const mutant of mutants) {
      const made = `${code?.isAsync ? "await " : ""}instantiate(${shippedProgram("probe")}.tracerFor(${JSON.stringify(mutant)}))`;
      if (await isNoticed({ code: `const replacement = ${made};`, instrumented: code?.text }))
        return {};
      unnoticed.push(`with a change to line ${mutant.line} of the cell`);
    }
    if (unnoticed.length === 0) return { skipped: true };
    return {
      failure: {
        summary:
          "Its tests pass whatever the cell answers: import it by its path, and assert the values that it should give.",
        detail: `They still passed:\n${bullets([...new Set(unnoticed)])}`,
      },
    };
  },
};

/** Spares most cells a process. Only the project's own runner can say that tests do not notice. */
async function isNoticedInProbe({ probe, subject }: Explorer, standIn: StandIn): Promise<boolean> {
  if (!probe.triesTests) return false;
  const { cell, folder } = subject;
  const own = compiledModulesOf(join(folder, cell.files.test), { folder, trusted: [] });
  const redirected = own && (await compileTestsWithStandIn(subject, standIn));
  return own !== undefined && redirected !== undefined && probe.tellsApart(own, redirected);
}

function withAllValuesChanged({ impl }: ProjectCell, others: Record<string, Json[]>): string {
  const key = impl?.call?.returns;
  const path =
    key === undefined
      ? `String(result?.[${JSON.stringify(TRANSITION)}] ?? "")`
      : JSON.stringify(`/${key}`);
  return `const { withOtherValues } = ${shippedProgram("probe")};
const others = JSON.parse(${JSON.stringify(JSON.stringify(others))});
const replacement = (...args) => {
  const change = (result) => withOtherValues(result, others, ${path});
  const result = real(...args);
  return typeof result?.then === "function" ? result.then(change) : change(result);
};`;
}

/** By outcome and path, a few valid values for each part of a result that can have several. */
export function otherValuesOf(
  cell: ProjectCell,
  { generated }: Pick<Exploration, "generated">,
): Record<string, Json[]> {
  const results = [
    ...generated.map(({ answer }) => outputIn(answer)),
    ...cell.contracts.flatMap((contract) =>
      contract.routing.outcomes.flatMap((outcome) => sampleResults(contract, outcome)),
    ),
  ];
  const others = new Map<string, Json[]>();
  const visit = (value: Json, path: string): void => {
    if (isJsonObject(value)) {
      for (const [key, item] of Object.entries(value)) visit(item, `${path}/${key}`);
      return;
    }
    const known = others.get(path) ?? [];
    const isNew = known.length < OTHER_VALUES && !known.some((one) => jsonEquals(one, value));
    if (isNew && value !== null) others.set(path, [...known, value]);
  };
  for (const result of results) {
    const label = result[TRANSITION];
    visit(result, typeof label === "string" ? label : "");
  }
  return Object.fromEntries([...others].filter(([, values]) => values.length > 1));
}

/** Those that change the most answers and break no schema, so that no test of a shape notices them. */
async function boldestMutantsOf(runner: MutantRunner): Promise<Change[]> {
  const { code, subject } = runner.explorer;
  const { notable, generated } = runner.exploration;
  const sample = [...notable, ...generated.slice(0, 30)].filter(
    ({ answer }) => answer.ending === "returned",
  );
  const isValid = (tried: Tried): boolean => {
    const fault = faultIn(subject.cell, {
      ...tried,
      trial: { ...tried.trial, example: undefined },
    });
    return tried.answer.ending === "returned" && fault?.against !== "schema";
  };
  return (await runner.run(code?.mutants ?? [], () => sample))
    .map((mutant) => ({ mutant, tried: runner.triedOn(mutant) }))
    .filter(({ tried }) => tried.length > 0 && tried.every(isValid))
    .sort((one, other) => other.tried.length - one.tried.length)
    .slice(0, MOST_MUTANTS)
    .map(({ mutant }) => mutant);
}
