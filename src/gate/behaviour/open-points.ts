// The questions that settle the changes which nothing catches.
import type { OpenPoint } from "../../journal/evidence.js";
import { isLeaf, partsOf, printPath, withPart } from "../inputs/parts.js";
import { plainerThan, shrink } from "../inputs/shrink.js";
import { isValidInput, triedIn, type Trial, type Tried } from "../inputs/trial.js";
import { InputVariator } from "../inputs/vary.js";
import {
  callsFacet,
  differingFacets,
  ENDING,
  isKeyFacet,
  keyFacet,
  outputOf,
} from "../probe/facets.js";
import type { Change } from "../probe/instrument.js";
import { faultIn, judgementOf } from "./faults.js";
import { MutantRunner, type Mutation } from "./mutants.js";
import type { Variant } from "./value-variants.js";
import { writingCalls } from "./writes.js";

/** More would not be read. Those that are left come up once these are answered. */
const MOST_POINTS = 25;
const MOST_FIELDS_TRIED = 60;

/** Each settles as many of the survivors as it can, and those that settle most come first. */
export async function openPointsOf(
  runner: MutantRunner,
  { survivors, candidates }: Mutation,
): Promise<OpenPoint[]> {
  const settledBy = new Map(
    candidates.map((tried) => [tried, survivors.filter((one) => one.differsIn(tried).length > 0)]),
  );
  const left = new Set(survivors);
  const points: OpenPoint[] = [];
  while (left.size > 0 && points.length < MOST_POINTS) {
    let best: { tried: Tried; settled: Variant[] } | undefined;
    for (const [tried, all] of settledBy) {
      const settled = all.filter((one) => left.has(one));
      if (settled.length > (best?.settled.length ?? 0)) best = { tried, settled };
    }
    if (!best) break;
    const tried = runner.explorer.isSparing
      ? best.tried
      : await plainest(runner, best.tried, best.settled);
    await runner.run(mutantsAmong([...left]), () => [tried]);
    const settled = [...left].filter((one) => one.differsIn(tried).length > 0);
    for (const variant of [...settled, ...best.settled]) left.delete(variant);
    points.push(await pointOf(runner, tried, settled));
  }
  return points.sort((one, other) => other.changes.length - one.changes.length);
}

function mutantsAmong(variants: readonly Variant[]): Change[] {
  return variants.flatMap(({ mutant }) => mutant ?? []);
}

function plainest(
  runner: MutantRunner,
  first: Tried,
  variants: readonly Variant[],
): Promise<Tried> {
  const { probe, known, subject } = runner.explorer;
  return shrink(first, {
    betterThan: (input) => plainerThan(input, known).slice(0, 40),
    async firstShowing(trials) {
      const sound = triedIn(await probe.call(trials, "kept")).filter((tried) => {
        return tried.answer.ending === "returned" && !faultIn(subject.cell, tried);
      });
      await runner.run(mutantsAmong(variants), () => sound);
      return sound.find((tried) =>
        variants.every((variant) => variant.differsIn(tried).length > 0),
      );
    },
  });
}

async function pointOf(
  runner: MutantRunner,
  tried: Tried,
  settled: readonly Variant[],
): Promise<OpenPoint> {
  const { cell } = runner.explorer.subject;
  const { trial, answer } = tried;
  const facets = new Set(settled.flatMap((variant) => variant.differsIn(tried)));
  const output = outputOf(answer.result);
  const writes = writingCalls(answer.calls, runner.exploration.writes);
  const isAboutCalls = [...facets].some((facet) => facet !== ENDING && !isKeyFacet(facet));
  const canStateCalls = writes.every(({ method }) => !runner.ignored.has(callsFacet(method)));
  const varying = Object.keys(output).filter((key) => runner.ignored.has(keyFacet(key)));
  const judgement = judgementOf(cell, tried);
  const hasOutcomes = trial.contract.routing.outcomes.length > 1;
  return {
    input: trial.input,
    fixture: trial.fixture,
    output,
    transition: hasOutcomes && judgement.ok ? judgement.label : undefined,
    calls:
      isAboutCalls && canStateCalls
        ? writes.map(({ method, args }) => ({ method, args }))
        : undefined,
    varying: varying.length > 0 ? varying : undefined,
    fields: await fieldsThatMatter(runner, tried, settled),
    contract: trial.contract.digest,
    changes: settled.map(({ id }) => id),
    lines: [...new Set(mutantsAmong(settled).map(({ line }) => line))].sort(
      (one, other) => one - other,
    ),
  };
}

/** The parts of the input on which the answer hangs: with another value, the cell or a mutant does otherwise. */
async function fieldsThatMatter(
  runner: MutantRunner,
  tried: Tried,
  settled: readonly Variant[],
): Promise<OpenPoint["fields"]> {
  const { probe, known } = runner.explorer;
  const { trial, answer } = tried;
  const schema = trial.contract.step.cell.input;
  const variator = new InputVariator(schema, known);
  const leaves = partsOf(trial.input, schema).filter(
    ({ value }) => isLeaf(value) || Object.keys(value).length === 0,
  );
  // A few random numbers can all fall short of a threshold in the code.
  const pastBounds = [Math.min(0, ...known.numbers) - 1, Math.max(0, ...known.numbers) + 1];
  const trialsFor = new Map(
    leaves.slice(0, runner.explorer.isSparing ? 0 : MOST_FIELDS_TRIED).map((part) => {
      const others = Array.from({ length: 8 }, () => variator.otherThan(part, leaves));
      const inputs = [...others, ...(typeof part.value === "number" ? pastBounds : [])].map(
        (other) => withPart(trial.input, part.path, other),
      );
      return [
        part,
        inputs
          .filter((input) => isValidInput(trial.contract, input))
          .map((input) => ({ ...trial, input })),
      ];
    }),
  );
  const answers = await probe.call([...trialsFor.values()].flat(), "kept");
  const matters = (other: Trial): boolean => {
    const given = answers.get(other);
    return given !== undefined && differingFacets(answer, given, runner.ignored).length > 0;
  };
  const silent = [...trialsFor.values()].filter((trials) => !trials.some(matters)).flat();
  await runner.run(mutantsAmong(settled), () => silent.map((one) => ({ trial: one })));
  const unsettles = (other: Trial): boolean => {
    const given = answers.get(other);
    return (
      given !== undefined &&
      settled.some((variant) => variant.differsIn({ trial: other, answer: given }).length === 0)
    );
  };
  return leaves
    .filter((part) => {
      const trials = trialsFor.get(part);
      return !trials || trials.some(matters) || trials.some(unsettles);
    })
    .map(({ path, value }) => ({ path: printPath(path), value }));
}
