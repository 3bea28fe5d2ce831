import type { Outcome } from "../../manifest/outcomes.js";
import { literalOf, typeOfValues } from "../../schema/literal.js";
import type { Entry } from "../../schema/schema.js";
import { docComment, indent, TypeWriter } from "../../schema/typescript.js";
import { code, paragraphs } from "../../system/markdown.js";
import type { ProjectCell } from "../cells.js";
import type { Contract } from "./contract.js";
import { TRANSITION } from "./samples.js";

const OWN_NAMES = ["Input", "Output", "Context", "Handler", "Resources", "CellResources"];

/** The declarations of `Input`, `Output` and the named schemas in them. */
export function dataTypesOf({ contracts }: ProjectCell): string {
  const writer = new TypeWriter(OWN_NAMES);
  const input = writer.object(inputEntries(contracts));
  const outputs = new Set(
    contracts.flatMap((contract) =>
      contract.routing.outcomes.map((outcome) => writer.object(resultEntries(contract, outcome))),
    ),
  );
  const output =
    outputs.size === 1
      ? ` ${[...outputs].join("")}`
      : indent([...outputs].map((type) => `\n| ${type.replaceAll("\n", "\n  ")}`).join(""));
  return [
    `export type Input = ${input};`,
    `export type Output =${output};`,
    ...writer.declarations(),
  ].join("\n\n");
}

/** The declarations of `Context` and `Handler`, which need `CellResources` beside them. */
export function handlerTypesOf(cell: ProjectCell): string {
  const params = [...new Set(cell.contracts.map(({ step }) => literalOf(step.params)))];
  const hasParams = params.some((literal) => literal !== "{}");
  const paramsDoc = hasParams ? `From the manifest: ${params.join(" or ")}` : "None are given.";
  const doc = handlerDocOf(cell);
  return `export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
${indent(docComment(paramsDoc))}
${indent(`params: ${typeOfValues(cell.contracts.map(({ step }) => step.params))};`)}
  /** Present where another step's failure led here. */
  error?: {
    kind: string;
    cell: string;
    message: string;
  };
}

${doc === "" ? "" : `${docComment(doc)}\n`}export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;`;
}

function handlerDocOf({ contracts }: ProjectCell): string {
  const lines = contracts.flatMap(({ step: { cell } }) => [
    ...cell.given.map((rule) => `- Given: ${code(rule.text)}`),
    ...cell.ensures.map((rule) => `- Ensures: ${code(rule.text)}`),
    ...(cell.ambient.length > 0 ? [`- Ambient: ${cell.ambient.join(", ")}`] : []),
  ]);
  return paragraphs(contracts[0].step.cell.doc, [...new Set(lines)].join("\n"));
}

/** With several contracts, a key is sure to be there only if each of them requires it. */
function inputEntries(contracts: readonly Contract[]): Entry[] {
  const all = contracts.flatMap(({ step }) => step.cell.input.entries);
  return [...new Set(all.map(({ key }) => key))].map((key) => {
    const entries = all.filter((entry) => entry.key === key);
    return {
      key,
      optional: entries.length < contracts.length || entries.some(({ optional }) => optional),
      schema: { kind: "or", members: entries.map(({ schema }) => schema) },
      doc: entries[0]?.doc,
    };
  });
}

function resultEntries({ routing }: Contract, { label, schema, owesOutput }: Outcome): Entry[] {
  const entries = schema.entries.map((entry) =>
    owesOutput ? entry : { ...entry, optional: true },
  );
  if (routing.by === "dispatch" || label === undefined) return entries;
  const transition: Entry = {
    key: TRANSITION,
    optional: routing.by === "only-outcome",
    schema: { kind: "enum", values: [{ kind: "keyword", value: label }] },
  };
  return [transition, ...entries];
}
