// A contract's examples for a brief: each once, and a large value by how it differs from one above.
import { compacted } from "../../schema/compact.js";
import { isDate } from "../../schema/date-paths.js";
import { withDates } from "../../schema/dates.js";
import { accessOf, keyLiteral, literalOf } from "../../schema/literal.js";
import type { Json } from "../../schema/value.js";
import { indent } from "../../syntax/words.js";
import { fenced, paragraphs, section } from "../../system/markdown.js";
import type { ProjectCell } from "../cells.js";
import {
  examplesOf,
  resultWithDates,
  sampleInputs,
  sampleResults,
  TRANSITION,
  type PlainExample,
} from "./samples.js";

/** A shorter value is read faster than any reference to it. */
const SHORTEST_REFERRED_TO = 50;
/** An input is held against the first, and against so many just before it. */
const MOST_COMPARED = 8;

/** A value that the reader has seen, and what it is called. */
interface Known {
  readonly name: string;
  readonly value: Json;
}

export function examplesText({ contracts }: ProjectCell): string {
  const distinct = new Map<string, { example: PlainExample; under: Set<number> }>();
  for (const [at, contract] of contracts.entries()) {
    for (const plain of examplesOf(contract)) {
      const input = withDates(contract.step.cell.input, plain.input);
      const result = Object.entries(resultWithDates(contract, plain.expected));
      const expected = Object.fromEntries(result.filter(([key]) => key !== TRANSITION));
      const example = { ...plain, input, expected };
      const identity = JSON.stringify(example);
      const under = distinct.get(identity)?.under ?? new Set();
      distinct.set(identity, { example, under: under.add(at + 1) });
    }
  }
  if (distinct.size === 0) return "";

  const inputs: Known[] = [];
  const texts = [...distinct.values()].map(({ example, under }, at) => {
    const { input, fixture } = example;
    const earlier = [...new Set([...inputs.slice(0, 1), ...inputs.slice(-MOST_COMPARED)])];
    inputs.push({ name: `input${at + 1}`, value: input });
    const notes = [
      under.size < contracts.length && `under contract ${[...under].join(", ")}`,
      fixture !== undefined && `with the fakes in fixture ${JSON.stringify(fixture)}`,
    ].filter(Boolean);
    const given = compacted(`input${at + 1} = ${spelt(input, earlier)}`);
    const answer = answerOf(example, inputs.slice(-1));
    return `${notes.length > 0 ? `// ${notes.join(", ")}\n` : ""}${given}\n${indent(answer)}`;
  });
  return paragraphs(
    `A result must hold at least the keys after →.${texts.some((text) => / with \{/.test(text)) ? " `a with { .b: 1 }` is a copy of `a` in which only that differs." : ""}`,
    fenced(texts.join("\n"), "js"),
    [...distinct.values()].some(({ example }) => example.calls?.length) &&
      "Make each listed call with exactly those arguments, and no other write. Reads are free. Order counts only among calls of one method with the same first argument.",
  );
}

function answerOf({ transition, expected, calls }: PlainExample, input: readonly Known[]): string {
  const result = [
    transition !== undefined && `outcome ${JSON.stringify(transition)}`,
    (transition === undefined || partsOf(expected).size > 0) && spelt(expected, input, false),
  ];
  const made = (calls ?? []).map(({ method, args }) => {
    return `calls ${method}(${args.map((arg) => spelt(arg, input)).join(", ")})`;
  });
  const lines = [`→ ${result.filter(Boolean).join(", ")}`, ...made];
  return compacted([...lines, ...(calls?.length === 0 ? ["writes nothing"] : [])].join("\n"));
}

/** The value in its shortest spelling. Any part of it may be given by a part of what is `known`. */
function spelt(root: Json, known: readonly Known[], mayRefer = true): string {
  const alike = new Map<string, Known[]>();
  const pending = [...known];
  for (const { name, value } of pending) {
    for (const sign of signsOf(value, name.slice(name.search(/[.[][^.[]*$/)))) {
      const others = alike.get(sign) ?? [];
      if (others.length <= MOST_COMPARED) alike.set(sign, [...others, { name, value }]);
    }
    for (const [step, part] of partsOf(value)) pending.push({ name: name + step, value: part });
  }

  const spell = (value: Json, step: string, isFree: boolean): string => {
    if (lengthOf(literalOf(value)) < SHORTEST_REFERRED_TO) return literalOf(value);
    const whole = written(value, (part, at) => spell(part, at, true));
    if (!isFree) return whole;
    const near = signsOf(value, step).flatMap((sign) => alike.get(sign) ?? []);
    const copies = [...new Set([...(value === root ? known : []), ...near])].flatMap((base) => {
      const changes = changesOf(base.value, value, "");
      if (!changes) return [];
      return changes.length > 0 ? `${base.name} with ${block("{", changes, "}")}` : base.name;
    });
    return [whole, ...copies].reduce((one, other) =>
      lengthOf(other) < lengthOf(one) ? other : one,
    );
  };
  return spell(root, "", mayRefer);
}

/** What two versions of one value are likely to share: all of it, the key above it, or the first of its fields. */
function signsOf(value: Json, step: string): string[] {
  const [first] = partsOf(value);
  if (!first) return typeof value === "string" ? [JSON.stringify(value)] : [];
  const lead = Array.isArray(value) ? ["in a list", ...partsOf(first[1])].slice(0, 2) : first;
  return [JSON.stringify(value), JSON.stringify(lead), ...(/^\[\d/.test(step) ? [] : [step])];
}

/** What makes `value` of `base`. Undefined where it is better written anew. */
function changesOf(base: Json, value: Json, path: string): string[] | undefined {
  if (JSON.stringify(base) === JSON.stringify(value)) return [];
  const [before, after] = [partsOf(base), partsOf(value)];
  if (before.size === 0 || after.size === 0 || Array.isArray(base) !== Array.isArray(value))
    return undefined;
  const changes = [...after].flatMap(([step, part]) => {
    const old = before.get(step);
    const within = old === undefined ? undefined : changesOf(old, part, path + step);
    return within ?? `${path}${step}: ${literalOf(part)}`;
  });
  const gone = [...before.keys()].filter((step) => !after.has(step));
  if (!Array.isArray(value)) changes.push(...gone.map((step) => `${path}${step}: absent`));
  else if (gone.length > 0) changes.push(`${path}.length: ${value.length}`);
  return lengthOf(changes.join(", ")) < lengthOf(path + literalOf(value)) ? changes : undefined;
}

/** By the step that leads to each: `.key` or `[0]`. */
function partsOf(value: Json): Map<string, Json> {
  if (typeof value !== "object" || value === null || isDate(value)) return new Map();
  if (Array.isArray(value)) return new Map(value.map((item, at) => [`[${at}]`, item]));
  return new Map(Object.entries(value).map(([key, item]) => [accessOf(key), item]));
}

function written(value: Json, spell: (part: Json, step: string) => string): string {
  if (typeof value !== "object" || value === null || isDate(value)) return literalOf(value);
  if (Array.isArray(value)) {
    const items = value.map((item, at) => spell(item, `[${at}]`));
    return block("[", items, "]");
  }
  const members = Object.entries(value).map(
    ([key, item]) => `${keyLiteral(key)}: ${spell(item, accessOf(key))}`,
  );
  return block("{", members, "}");
}

function block(open: string, members: readonly string[], close: string): string {
  return `${open}\n${indent(members.join(",\n"))},\n${close}`;
}

function lengthOf(text: string): number {
  return text.replace(/\n\s*/g, " ").length;
}

/** For a project's own template that names it. */
export function sampleSection({ contracts: [contract] }: ProjectCell): string {
  const inputs = sampleInputs(contract, 1).map(
    (input) => `// Input\n${literalOf(withDates(contract.step.cell.input, input))}`,
  );
  const results = contract.routing.outcomes.flatMap((outcome) => {
    const title = outcome.label === undefined ? "" : ` for ${JSON.stringify(outcome.label)}`;
    const samples = sampleResults(contract, outcome).slice(0, 1);
    return samples.map(
      (result) => `// A result${title}\n${literalOf(resultWithDates(contract, result))}`,
    );
  });
  return section(
    "Sample data",
    "Made from the schemas. It shows the shapes; these results do not follow from this input.",
    fenced(paragraphs(...inputs, ...results), "js"),
  );
}
