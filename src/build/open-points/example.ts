// The example that an answer to an open point comes to.
import * as z from "zod";
import type { OpenPoint } from "../../journal/evidence.js";
import type { Outcome } from "../../manifest/outcomes.js";
import type { ProjectCell } from "../../project/cells.js";
import type { Contract } from "../../project/contract/contract.js";
import { TRANSITION } from "../../project/contract/samples.js";
import type { NewExample } from "../../project/examples/spell.js";
import { SIGNAL_PREFIX } from "../../runtime/data.js";
import { judgeResult } from "../../runtime/judge.js";
import { describeSchema } from "../../schema/describe.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { entryOf } from "../../schema/parts.js";
import type { JsonObject } from "../../schema/value.js";
import { toZod } from "../../schema/zod.js";
import { Refusal } from "../../system/refusal.js";
import { printJson, statedOutputOf, type Correction } from "./question.js";

const callsSchema = z.array(
  z.record(z.string(), z.array(z.unknown())).refine((call) => Object.keys(call).length === 1),
);

/** The use of the cell that the point is about, unless an example could not be held to that one alone. */
export function contractAsked(cell: ProjectCell, point: OpenPoint): Contract {
  const contract = cell.contracts.find(({ digest }) => digest === point.contract);
  if (!contract) throw new Refusal("outdated", `The contract of ${cell.id} has changed since.`);
  const { params } = contract.step;
  if (sharing(cell, contract).every(({ step }) => jsonEquals(step.params, params))) return contract;
  throw new Refusal(
    "cannot-run",
    `${cell.id} is used with different params, and an example would bind every use. Give each use a definition of its own.`,
  );
}

/** Yes: the example says what the cell does. */
export function exampleOfYes(cell: ProjectCell, point: OpenPoint): NewExample {
  const { input, fixture, transition, calls } = point;
  const contract = contractAsked(cell, point);
  // The others are keys of another use's contract, which a run drops.
  const stated = Object.entries(statedOutputOf(point)).filter(
    ([key]) =>
      key.startsWith(SIGNAL_PREFIX) ||
      contract.routing.outcomes.some(({ schema }) => entryOf(schema, key)),
  );
  // Each use has its own conditions, and its own names for where they lead.
  const isOwn = contract.routing.by !== "dispatch" || sharing(cell, contract).length === 1;
  const output = Object.fromEntries(stated);
  return { input, fixture, transition: isOwn ? transition : undefined, output, calls };
}

/**
 * No: the example says only what was corrected. The other keys may follow from the wrong one, and
 * nobody has said that they are right.
 */
export function exampleOfNo(cell: ProjectCell, point: OpenPoint, right: Correction): NewExample {
  const contract = contractAsked(cell, point);
  const { output = {} } = right;
  const calls = right.calls === undefined ? undefined : callsIn(cell, right.calls);
  const isRerouted = right.transition !== undefined && right.transition !== point.transition;
  const differs =
    isRerouted ||
    (calls !== undefined && !jsonEquals(calls, point.calls)) ||
    Object.entries(output).some(([key, value]) => !jsonEquals(value, point.output[key]));
  if (!differs) throw wrong("That is what the cell does now. Change the value that is wrong.");
  const varying = Object.keys(output).find((key) => point.varying?.includes(key));
  if (varying) throw wrong(`${varying} differs from call to call, so no example can state it.`);

  const transition = isRerouted
    ? rerouted(contract, right.transition, output)
    : outcomeWith(cell, contract, point, output);
  const stated = Object.keys(output).length > 0 ? output : undefined;
  return { input: point.input, fixture: point.fixture, transition, output: stated, calls };
}

/** Another outcome has other keys, so those that are given are all that can be checked. */
function rerouted({ step, routing }: Contract, label: string, output: JsonObject): string {
  const outcome = routing.outcomes.find((one) => one.label === label);
  if (!outcome) {
    const labels = routing.outcomes.flatMap((one) => one.label ?? []).join(", ");
    throw wrong(`The cell has no outcome "${label}". It has ${labels || "just one"}.`);
  }
  refuseMisfits([outcome], output, step);
  return label;
}

/** The outcome of the cell's result with these keys corrected, where it has several. */
function outcomeWith(
  cell: ProjectCell,
  contract: Contract,
  point: OpenPoint,
  output: JsonObject,
): string | undefined {
  const { step, routing } = contract;
  const isNamed = ({ label }: Outcome): boolean => label === point.output[TRANSITION];
  refuseMisfits(
    routing.outcomes.filter((one) => routing.by !== "transition" || isNamed(one)),
    output,
    step,
  );
  const others = cell.contracts.filter((one) => one !== contract).map((one) => one.step.cell);
  const judgement = judgeResult(step, point.input, { ...point.output, ...output }, others);
  if (!judgement.ok) throw wrong(`The contract does not allow that. ${judgement.message}`);
  return point.transition === undefined ? undefined : judgement.label;
}

function refuseMisfits(
  outcomes: readonly Outcome[],
  output: JsonObject,
  { span }: Contract["step"],
): void {
  for (const [key, value] of Object.entries(output)) {
    const entries = outcomes.flatMap(({ schema }) => entryOf(schema, key) ?? []);
    const [entry] = entries;
    if (!entry) {
      const keys = new Set(outcomes.flatMap(({ schema }) => schema.entries.map((it) => it.key)));
      throw wrong(`The output has no key "${key}". It has ${[...keys].join(", ") || "none"}.`);
    }
    if (entries.some(({ schema }) => toZod(schema).safeParse(value).success)) continue;
    throw wrong(
      `${key} must be ${describeSchema(entry.schema, span)}, and ${printJson(value)} is not.`,
    );
  }
}

function callsIn({ requires }: ProjectCell, written: unknown): NewExample["calls"] {
  const calls = callsSchema.safeParse(written).data?.flatMap((call) => Object.entries(call));
  if (!calls) throw wrong('Write the calls as a list, such as [{ "db.setStock": ["mug", 8] }].');
  return calls.map(([method, args]) => {
    if (requires.some((name) => `${method}.`.startsWith(`${name}.`))) return { method, args };
    throw wrong(
      `${method} is of no resource that the cell requires: ${requires.join(", ") || "it has none"}.`,
    );
  });
}

/** The contracts that an example in this one's definition would be part of. */
function sharing({ contracts }: ProjectCell, { step }: Contract): Contract[] {
  const { source, start } = step.cell.span;
  return contracts.filter(({ step: { cell } }) => {
    return cell.span.source.file === source.file && cell.span.start === start;
  });
}

function wrong(message: string): Refusal {
  return new Refusal("usage", message);
}
