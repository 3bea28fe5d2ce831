// A contract with each fact on a line of its own, so that two versions can be compared.
// Journals and committed files hold this text: a new wording would show as a change of the contract.
import { reads, TRANSITION as OUTCOME } from "../../manifest/predicate.js";
import { withDates } from "../../schema/dates.js";
import { literalOf } from "../../schema/literal.js";
import { writtenOut } from "../../schema/parts.js";
import { readStored } from "../../schema/stored.js";
import { isEdn } from "../../syntax/spelling.js";
import { bullets, code, fenced, paragraphs, section } from "../../system/markdown.js";
import type { ProjectCell } from "../cells.js";
import type { Contract } from "./contract.js";
import { helpersSection } from "./helpers.js";
import { limitsByPath, quotedAsType } from "./limits.js";
import { examplesOf, resultWithDates, TRANSITION, type PlainExample } from "./samples.js";
import {
  allowanceOf,
  backgroundSection,
  circumstancesOf,
  describeOutcome,
  describeRule,
  plainFunctionOf,
  purposeSection,
} from "./text.js";
import { dataTypesOf } from "./types.js";

export function contractRecordOf(cell: ProjectCell): string {
  const limits = limitsByPath(cell);
  return paragraphs(
    purposeSection(cell),
    section(
      "Contract",
      fenced(dataTypesOf(cell), "ts"),
      plainFunctionOf(cell),
      limits.length > 0 &&
        `The data is checked more closely than these types show:\n\n${bullets(limits)}`,
      ...circumstancesOf(cell),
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
    backgroundSection(cell),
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

function rulesOf({ step: { cell }, routing }: Contract): (string | false)[] {
  const { given, ensures, ambient } = cell;
  const asksForOutcome = ensures.some(({ body }) => reads(body, OUTCOME));
  return [
    given.length > 0 &&
      `Every input keeps these rules, so the cell need not check them:\n\n${bullets(given.map(({ text }) => code(text)))}`,
    ensures.length > 0 &&
      `Every result must keep these rules, on every input. The gate and each run check them.${asksForOutcome ? " `transition` is the name of the outcome." : ""}\n\n${bullets(ensures.map((rule) => describeRule(rule, routing)))}`,
    given.length + ensures.length > 0 &&
      "A rule says nothing where it would order, count or calculate with a value that is absent or null.",
    allowanceOf(ambient),
  ];
}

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

/** Where a record quotes a schema, which it does in Malli. */
const IN_MALLI = /keeps to the Malli schema (`+) ?(.*?) ?\1\.$/gm;

/** A record for someone to read. */
export function inSpellingOf({ contracts }: ProjectCell, record: string): string {
  if (isEdn(contracts[0].step.cell.span)) return record;
  return record.replace(
    IN_MALLI,
    (_line, _ticks, malli: string) => `${quotedAsType(writtenOut(readStored(malli)))}.`,
  );
}
