import type { Outcome, Routing } from "../../manifest/outcomes.js";
import { reads, TRANSITION as OUTCOME, type Predicate } from "../../manifest/predicate.js";
import { appliesTo } from "../../manifest/rules.js";
import type { Ambient } from "../../manifest/workflow.js";
import { compacted } from "../../schema/compact.js";
import { originsIn, referenceOf } from "../../schema/from.js";
import { literalOf } from "../../schema/literal.js";
import { isEdn } from "../../syntax/spelling.js";
import { bullets, code, fenced, paragraphs, quoted, section } from "../../system/markdown.js";
import type { ProjectCell } from "../cells.js";
import type { Contract } from "./contract.js";
import { examplesText } from "./examples.js";
import { helpersSection } from "./helpers.js";
import { limitsOf } from "./limits.js";
import { dataTypesOf, handlerTypeOf } from "./types.js";

/** What the manifest asks of a cell, as its worker reads it. Each thing is said once. */
export function contractSections(cell: ProjectCell): string {
  const { contracts } = cell;
  const types = dataTypesOf(cell)
    .replace(/^export /gm, "")
    .replaceAll("\n\n", "\n");
  return paragraphs(
    purposeSection(cell),
    section(
      "Contract",
      fenced(compacted(types), "ts"),
      bullets(limitsOf(cell)),
      plainFunctionOf(cell),
      ...circumstancesOf(cell),
      contracts.length > 1 &&
        `The cell is used under ${contracts.length} contracts, and must keep to each.`,
      ...[paramsOf, outcomesOf, rulesOf].flatMap((part) => onceEach(contracts, part)),
    ),
    section("Examples", examplesText(cell)),
    helpersSection(cell),
    backgroundSection(cell),
  );
}

/** One part of several contracts. It names those that it holds for, unless it holds for all. */
function onceEach(
  contracts: readonly Contract[],
  partOf: (contract: Contract, isAlone: boolean) => string,
): string[] {
  const texts = contracts.map((contract) => partOf(contract, contracts.length === 1));
  return [...new Set(texts)].filter(Boolean).map((text) => {
    const numbers = texts.flatMap((other, at) => (other === text ? at + 1 : []));
    return numbers.length < texts.length ? `Under contract ${numbers.join(", ")}: ${text}` : text;
  });
}

function purposeSection({ contracts }: ProjectCell): string {
  const docs = new Set(contracts.map(({ step }) => step.cell.doc).filter(Boolean));
  return section("Purpose", ...[...docs].map(quoted));
}

function backgroundSection({ contracts }: ProjectCell): string {
  const quotes = new Map(
    contracts.flatMap((contract) => contract.quotes).map(({ name, text }) => [name, text]),
  );
  return section(
    "Background",
    ...[...quotes].map(([name, text]) => `From ${code(name)}:\n\n${fenced(text ?? "", "text")}`),
  );
}

function plainFunctionOf(cell: ProjectCell): string | undefined {
  const { call } = cell.impl ?? {};
  if (!call) return undefined;
  const result = call.returns === undefined ? "the output" : `the output's ${code(call.returns)}`;
  return `It is a plain function, of this type${cell.isSynchronous ? ", and is never async" : ""}. Its result is ${result}.\n\n${fenced(handlerTypeOf(cell), "ts")}`;
}

function circumstancesOf(cell: ProjectCell): (string | false)[] {
  return [
    ...originalsOf(cell),
    cell.handlesErrors &&
      "It may run because another step failed: `context.error` is then `{ kind, cell, message }`, all strings.",
    cell.mayThrow && "It may throw where it cannot do its job: the workflow has an edge for that.",
  ];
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

function paramsOf({ step: { params } }: Contract): string {
  if (Object.keys(params).length === 0) return "";
  return `\`context.params\` is ${code(literalOf(params))}.`;
}

/** Of a cell under one contract, the type `Output` already says what each outcome returns. */
function outcomesOf({ routing: { by, outcomes }, step }: Contract, isAlone: boolean): string {
  const resumed = step.cell.resume?.entries.map(({ key }) => code(key)).join(", ");
  const halt =
    resumed &&
    `The run then halts until someone answers with ${resumed}. The cell neither waits for that nor returns it.`;
  if (by !== "dispatch") {
    const returns = outcomes.map((outcome) => describeOutcome(false, outcome));
    return paragraphs(!isAlone && `The outcomes:\n\n${bullets(returns)}`, halt);
  }
  const truth = isEdn(step.span)
    ? " In them only null, false and an absent key are false."
    : ' They are JavaScript, where 0 and "" are false too.';
  const areAlike = isAlone && new Set(outcomes.map(returnsOf)).size === 1;
  const lines = outcomes.map((outcome) =>
    areAlike
      ? `${code(outcome.label ?? "")}${conditionOf(outcome)}.`
      : describeOutcome(true, outcome),
  );
  return paragraphs(
    halt,
    `The cell names no outcome. These conditions are tried in order on the data, with the result${resumed ? " and that answer" : ""} laid over it. One must hold.${truth}`,
    bullets(lines),
  );
}

function describeOutcome(isDispatched: boolean, outcome: Outcome): string {
  if (outcome.label === undefined) return `It ${returnsOf(outcome)}.`;
  return `${code(outcome.label)}${isDispatched ? conditionOf(outcome) : ""}: ${returnsOf(outcome)}.`;
}

function conditionOf({ predicate }: Outcome): string {
  return predicate ? `, when ${code(predicate.text)}` : ", otherwise";
}

function returnsOf({ schema, owesOutput }: Outcome): string {
  const keys = schema.entries.map(({ key, optional }) => {
    return `${code(key)}${optional || !owesOutput ? " (optional)" : ""}`;
  });
  return `returns ${keys.join(", ") || "no data"}`;
}

function rulesOf({ step: { cell }, routing }: Contract): string {
  const { given, ensures, ambient } = cell;
  const asksForOutcome = ensures.some(({ body }) => reads(body, OUTCOME));
  const lines = [
    ...given.map(({ text }) => `Every input keeps ${code(text)}`),
    ...ensures.map((rule) => `Every result must keep ${describeRule(rule, routing)}`),
  ];
  return paragraphs(
    lines.length > 0 &&
      `A rule says nothing where it would order, count or calculate with an absent or null value.${asksForOutcome ? " `transition` is the outcome's name." : ""}`,
    bullets(lines),
    allowanceOf(ambient),
  );
}

function describeRule(rule: Predicate, { outcomes }: Routing): string {
  const labels = outcomes.filter((it) => appliesTo(rule, it)).map(({ label }) => code(label ?? ""));
  const scope =
    labels.length < outcomes.length ? ` (on ${labels.join(", ") || "no outcome here"})` : "";
  return code(rule.text) + scope;
}

function allowanceOf(ambient: readonly Ambient[]): string | false {
  const names = ambient.map((name) => AMBIENT_NAMES[name]);
  return names.length > 0 && `Without a resource, the cell may use ${names.join(", ")}.`;
}

export const AMBIENT_NAMES: Record<Ambient, string> = {
  clock: "the clock",
  random: "randomness",
  env: "the environment",
  files: "files",
  network: "the network",
};
