import { structuredPatch } from "diff";
import type { Outcome } from "../../manifest/outcomes.js";
import { reads, TRANSITION as OUTCOME, type Predicate } from "../../manifest/predicate.js";
import { appliesTo } from "../../manifest/rules.js";
import type { Ambient } from "../../manifest/workflow.js";
import { withDates } from "../../schema/dates.js";
import { originsIn, referenceOf } from "../../schema/from.js";
import { literalOf } from "../../schema/literal.js";
import { isEdn } from "../../syntax/spelling.js";
import { bullets, code, fenced, paragraphs, quoted, section } from "../../system/markdown.js";
import type { ProjectCell } from "../cells.js";
import type { Contract } from "./contract.js";
import { helpersSection } from "./helpers.js";
import { limitsOf } from "./limits.js";
import {
  examplesOf,
  resultWithDates,
  sampleInputs,
  sampleResults,
  TRANSITION,
  type PlainExample,
} from "./samples.js";
import { dataTypesOf, handlerTypeOf } from "./types.js";

/** What the manifest asks of a cell, as its worker reads it. */
export function contractSections(cell: ProjectCell): string {
  const docs = new Set(cell.contracts.map(({ step }) => step.cell.doc).filter(Boolean));
  const quotes = new Map(
    cell.contracts.flatMap((contract) => contract.quotes).map(({ name, text }) => [name, text]),
  );
  return paragraphs(
    section("Purpose", ...[...docs].map(quoted)),
    section(
      "Contract",
      fenced(dataTypesOf(cell), "ts"),
      cell.impl?.call &&
        `It is a plain function, of this type. Its result is ${cell.impl.call.returns === undefined ? "the output" : `the output's ${code(cell.impl.call.returns)}`}.\n\n${fenced(handlerTypeOf(cell), "ts")}`,
      ...limitsOf(cell),
      ...originalsOf(cell),
      cell.handlesErrors &&
        "It may run because another step failed: `context.error` is then `{ kind, cell, message }`, all strings.",
      cell.mayThrow &&
        "It may throw where it cannot do its job: the workflow has an edge for that.",
      cell.contracts.length > 1 &&
        `The cell is used under ${cell.contracts.length} contracts, and must keep to each of them.`,
    ),
    ...cell.contracts.map((contract, index) => {
      const which = cell.contracts.length > 1 ? ` under contract ${index + 1}` : "";
      return paragraphs(
        section(`Outcomes${which}`, ...outcomesOf(contract)),
        section(`Rules${which}`, ...rulesOf(contract)),
        section(`Examples that must hold${which}`, manifestExamples(contract)),
      );
    }),
    helpersSection(cell),
    section(
      "Background",
      ...[...quotes].map(([name, text]) => `From ${code(name)}:\n\n${fenced(text ?? "", "text")}`),
    ),
  );
}

function originalsOf({ contracts }: ProjectCell): string[] {
  const origins = contracts
    .flatMap(({ step, routing }) => [step.cell.input, ...routing.outcomes.map((it) => it.schema)])
    .flatMap(originsIn);
  const lines = origins.map((origin) => {
    const { notCarried = [] } = origin;
    const rest =
      notCarried.length > 0 ? ` A run does not apply: ${notCarried.map(code).join(", ")}.` : "";
    return `${code(referenceOf(origin))}.${rest}`;
  });
  if (lines.length === 0) return [];
  const introduction =
    "The contract file imports these of the project's own types, which are written out above:";
  return [introduction, bullets([...new Set(lines)])];
}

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

function outcomesOf({ routing, step }: Contract): string[] {
  const truth = isEdn(step.span)
    ? "In them only null, false and an absent key are false."
    : 'They are JavaScript, where 0 and "" are false too.';
  const resumed = step.cell.resume?.entries.map(({ key }) => code(key)).join(", ");
  const laidOver = resumed ? "the result and that answer" : "the result";
  const introduction = {
    "only-outcome": "The cell has one outcome.",
    transition: `The cell names its outcome by returning ${code(`"${TRANSITION}"`)}.`,
    dispatch: `The cell does not name its outcome. These conditions are tried in order on the data with ${laidOver} laid over it, and the first that holds decides; one must hold. ${truth}`,
  }[routing.by];
  return [
    resumed
      ? `After this cell the run halts until someone answers with ${resumed}. The cell neither waits for that nor returns it.`
      : "",
    introduction,
    bullets(routing.outcomes.map((outcome) => describeOutcome(routing.by === "dispatch", outcome))),
  ];
}

function describeOutcome(isDispatched: boolean, outcome: Outcome): string {
  const { label, predicate, schema, owesOutput } = outcome;
  const keys = schema.entries.map(({ key, optional }) => {
    return `${code(key)}${optional || !owesOutput ? " (optional)" : ""}`;
  });
  const adds = `returns ${keys.join(", ") || "no data"}`;
  if (label === undefined) return `It ${adds}.`;
  const condition = predicate ? `, when ${code(predicate.text)}` : ", otherwise";
  return `${code(label)}${isDispatched ? condition : ""}: ${adds}.`;
}

function rulesOf({ step: { cell }, routing: { outcomes } }: Contract): (string | false)[] {
  const { given, ensures, ambient } = cell;
  const described = (rule: Predicate): string => {
    const labels = outcomes
      .filter((it) => appliesTo(rule, it))
      .map(({ label }) => code(label ?? ""));
    const scope =
      labels.length < outcomes.length ? ` (on ${labels.join(", ") || "no outcome here"})` : "";
    return code(rule.text) + scope;
  };
  const asksForOutcome = ensures.some(({ body }) => reads(body, OUTCOME));
  return [
    given.length > 0 &&
      `Every input keeps these rules, so the cell need not check them:\n\n${bullets(given.map(({ text }) => code(text)))}`,
    ensures.length > 0 &&
      `Every result must keep these rules, on every input. The gate and each run check them.${asksForOutcome ? " `transition` is the name of the outcome." : ""}\n\n${bullets(ensures.map(described))}`,
    given.length + ensures.length > 0 &&
      "A rule says nothing where it would order, count or calculate with a value that is absent or null.",
    ambient.length > 0 &&
      `Without a resource, the cell may use ${ambient.map((name) => AMBIENT_NAMES[name]).join(", ")}.`,
  ];
}

const AMBIENT_NAMES: Record<Ambient, string> = {
  clock: "the clock",
  random: "randomness",
  env: "the environment",
  files: "files",
  network: "the network",
};

function manifestExamples(contract: Contract): string {
  const all = examplesOf(contract);
  const examples = all.map(({ input, fixture, transition, expected, calls }) => {
    const state =
      fixture === undefined ? "" : `, with the fakes in fixture ${JSON.stringify(fixture)}`;
    const outcome = transition === undefined ? "" : ` is ${JSON.stringify(transition)}, and`;
    return `// Given this input${state}\n${literalOf(withDates(contract.step.cell.input, input))}\n// the result${outcome} holds\n${literalOf(resultWithDates(contract, expected))}${callsOf(calls)}`;
  });
  return paragraphs(
    examples.length > 0 && fenced(paragraphs(...examples), "js"),
    all.some(({ calls }) => calls?.length) &&
      "Where an example lists calls, the cell must make each with exactly those arguments, and no other write. It may read what it needs. Order counts only among calls of one method with the same first argument.",
  );
}

function callsOf(calls: PlainExample["calls"]): string {
  if (!calls) return "";
  if (calls.length === 0) return "\n// and the cell writes to no resource";
  const lines = calls.map(
    ({ method, args }) => `${method}(${args.map((arg) => literalOf(arg)).join(", ")})`,
  );
  return ["", "// and the cell calls", ...lines].join("\n");
}

/** How the contract differs from an earlier text of it, as the lines of a diff. */
export function contractChangeOf(cell: ProjectCell, earlier: string | undefined): string {
  const unknown = "# What changed is not on record: hold the code against the contract below.";
  if (earlier === undefined) return unknown;
  const [before, now] = [`${earlier}\n`, `${contractSections(cell)}\n`];
  const { hunks } = structuredPatch("", "", before, now, "", "", { context: 2 });
  return hunks.map(({ lines }) => lines.join("\n")).join("\n@@\n") || unknown;
}
