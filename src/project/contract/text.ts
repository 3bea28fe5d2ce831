import { structuredPatch } from "diff";
import type { Outcome } from "../../manifest/outcomes.js";
import { literalOf } from "../../schema/literal.js";
import { isEdn } from "../../syntax/spelling.js";
import { bullets, code, fenced, paragraphs, quoted, section } from "../../system/markdown.js";
import type { ProjectCell } from "../cells.js";
import type { Contract } from "./contract.js";
import { limitsOf } from "./limits.js";
import { examplesOf, sampleInputs, sampleResults, TRANSITION } from "./samples.js";
import { dataTypesOf } from "./types.js";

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
      ...limitsOf(cell),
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
        section(`Examples that must hold${which}`, manifestExamples(contract)),
      );
    }),
    section(
      "Background",
      ...[...quotes].map(([name, text]) => `From ${code(name)}:\n\n${fenced(text ?? "", "text")}`),
    ),
  );
}

export function sampleSection({ contracts: [contract] }: ProjectCell): string {
  const inputs = sampleInputs(contract, 1).map((input) => `// Input\n${literalOf(input)}`);
  const results = contract.routing.outcomes.flatMap((outcome) => {
    const title = outcome.label === undefined ? "" : ` for ${JSON.stringify(outcome.label)}`;
    const samples = sampleResults(contract, outcome).slice(0, 1);
    return samples.map((result) => `// A result${title}\n${literalOf(result)}`);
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

function manifestExamples(contract: Contract): string {
  const examples = examplesOf(contract).map(({ input, fixture, transition, expected }) => {
    const state =
      fixture === undefined ? "" : `, with the fakes in fixture ${JSON.stringify(fixture)}`;
    const outcome = transition === undefined ? "" : ` is ${JSON.stringify(transition)}, and`;
    return `// Given this input${state}\n${literalOf(input)}\n// the result${outcome} holds\n${literalOf(expected)}`;
  });
  return examples.length === 0 ? "" : fenced(paragraphs(...examples), "js");
}

/** How the contract differs from an earlier text of it, as the lines of a diff. */
export function contractChangeOf(cell: ProjectCell, earlier: string | undefined): string {
  const unknown = "# What changed is not on record: hold the code against the contract below.";
  if (earlier === undefined) return unknown;
  const [before, now] = [`${earlier}\n`, `${contractSections(cell)}\n`];
  const { hunks } = structuredPatch("", "", before, now, "", "", { context: 2 });
  return hunks.map(({ lines }) => lines.join("\n")).join("\n@@\n") || unknown;
}
