import type { Outcome } from "../../manifest/outcomes.js";
import { SIGNAL, SPREAD, withoutSpread, type CallShape } from "../../manifest/plain-call.js";
import { literalOf, typeOfValues } from "../../schema/literal.js";
import { entryOf } from "../../schema/parts.js";
import type { Entry, Origin, RefSchema } from "../../schema/schema.js";
import { docComment, pascalCase, propertyName, TypeWriter } from "../../schema/typescript.js";
import { indent } from "../../syntax/words.js";
import { code, paragraphs } from "../../system/markdown.js";
import type { ProjectCell } from "../cells.js";
import { isIdentifier } from "../source/syntax-tree.js";
import type { Contract } from "./contract.js";
import { TRANSITION } from "./samples.js";

const OWN_NAMES = ["Input", "Output", "Context", "Handler", "Resources", "CellResources"];

/** The declarations of `Input`, `Output` and the named schemas in them, after any imports. */
export function dataTypesOf(cell: ProjectCell, specifierOf?: (origin: Origin) => string): string {
  return writeTypes(cell, new TypeWriter(OWN_NAMES, specifierOf));
}

/** What those declarations call each named schema. */
export function typeNamesOf(cell: ProjectCell): ReadonlyMap<RefSchema, string> {
  const writer = new TypeWriter(OWN_NAMES);
  writeTypes(cell, writer);
  return writer.declared;
}

function writeTypes({ contracts }: ProjectCell, writer: TypeWriter): string {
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
  const declarations = writer.declarations();
  return paragraphs(
    writer.imports().join("\n"),
    `export type Input = ${input};`,
    `export type Output =${output};`,
    ...declarations,
  );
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

${doc === "" ? "" : `${docComment(doc)}\n`}export type Handler = ${handlerTypeOf(cell)};`;
}

/** What a cell's function may call its parameters. */
export function parameterNamesOf({ impl }: Pick<ProjectCell, "impl">): string[] {
  if (!impl?.call) return ["resources", "data", "context"];
  const names = impl.call.args.map((arg) => {
    const words = pascalCase(typeof arg === "string" ? arg.replace(SIGNAL, "signal") : "options");
    return words.charAt(0).toLowerCase() + words.slice(1);
  });
  return impl.call.args.map((arg, at) => {
    const name = names[at] ?? "";
    const isUsable = names.indexOf(name) === at && isIdentifier(name);
    return (
      (typeof arg === "string" && arg.startsWith(SPREAD) ? SPREAD : "") +
      (isUsable ? name : `argument${at + 1}`)
    );
  });
}

/** The type of the cell's function: a plain one's follows from its `args` and `returns`. */
export function handlerTypeOf(cell: ProjectCell): string {
  const { call } = cell.impl ?? {};
  if (!call)
    return "(\n  resources: CellResources,\n  data: Input,\n  context: Context,\n) => Output | Promise<Output>";
  const optional = inputEntries(cell.contracts)
    .filter((it) => it.optional)
    .map(({ key }) => key);
  const typeOf = (name: string): string => {
    if (name === SIGNAL) return "AbortSignal";
    return `${cell.requires.includes(name) ? "CellResources" : "Input"}[${JSON.stringify(name)}]`;
  };
  const names = parameterNamesOf(cell);
  const isOmissible = (arg: CallShape["args"][number]): boolean =>
    typeof arg === "string" && optional.includes(arg);
  const parameters = call.args.map((arg, at) => {
    if (typeof arg !== "string") {
      const members = Object.entries(arg).map(([key, name]) =>
        optional.includes(name)
          ? `${propertyName(key)}?: Required<Input>[${JSON.stringify(name)}]`
          : `${propertyName(key)}: ${typeOf(name)}`,
      );
      return `${names[at]}: { ${members.join("; ")} }`;
    }
    if (arg.startsWith(SPREAD)) return `${names[at]}: NonNullable<${typeOf(withoutSpread(arg))}>`;
    return `${names[at]}${call.args.slice(at).every(isOmissible) ? "?" : ""}: ${typeOf(arg)}`;
  });
  const type = resultTypeOf(cell, call);
  // What a helper gives is its caller's to keep.
  const result = type === "void" || cell.isHelper ? type : `Readonly<${type}>`;
  const later = cell.isSynchronous ? "" : ` | PromiseLike<${result}>`;
  return `(${parameters.join(", ")}) => ${result}${later}`;
}

function resultTypeOf({ contracts }: ProjectCell, { returns }: CallShape): string {
  const outputs = contracts.flatMap(({ routing }) => routing.outcomes.map(({ schema }) => schema));
  if (returns === undefined)
    return outputs.some(({ entries }) => entries.length > 0) ? "Output" : "void";
  const key = JSON.stringify(returns);
  if (outputs.every((output) => entryOf(output, returns))) return `Output[${key}]`;
  return `Extract<Required<Output>, Record<${key}, unknown>>[${key}] | null | undefined`;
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
      isComment: entries[0]?.isComment,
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
