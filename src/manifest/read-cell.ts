import type { Scope } from "../schema/malli/registry.js";
import { valueOf } from "../schema/read-value.js";
import type { Form } from "../syntax/form.js";
import type { Report } from "../syntax/problem.js";
import { reportAmbiguities } from "../syntax/yaml/ambiguity.js";
import {
  type Fields,
  readFields,
  readList,
  readMention,
  readMentions,
  readString,
} from "./fields.js";
import { type CELL, CELL_CONTRACT, EXAMPLE } from "./grammar.js";
import { readKeys, readOutput } from "./read-contract.js";
import { readPrompt, resourceOf } from "./read-prompt.js";
import type { Cell, Example, Mention } from "./workflow.js";

export type CellFields = Fields<typeof CELL>;

/** Undefined where the schemas are too broken to say what the cell reads and adds. */
export function readCell(
  id: Mention,
  fields: CellFields,
  edgeLabels: () => readonly string[],
  scope: Scope,
): Cell | undefined {
  const { report } = scope;
  const transitions = readMentions(fields.transitions, report);
  const labels = (): string[] => [...edgeLabels(), ...transitions.map(({ name }) => name)];
  const schema = readFields(fields.schema, CELL_CONTRACT, report);
  const input = readKeys(schema.input, scope);
  const output = readOutput(schema.output, labels, scope);
  const resume = fields.resume && readKeys(fields.resume, scope);
  const doc = readString(fields.doc, report) ?? "";
  const prompt = readPrompt(fields, report);
  const named = readMentions(fields.requires, report);
  const requires = prompt ? [resourceOf(prompt, named, report)] : named;
  const examples = readExamples(fields.examples, report);
  const uses = readMentions(fields.uses, report);
  const context = readMentions(fields.context, report);
  const isMap = !fields.schema || fields.schema.kind === "map";
  if (!input || !output || !isMap || (fields.resume && !resume)) return undefined;
  const { name, span } = id;
  return {
    id: name,
    span,
    doc,
    input,
    output,
    requires,
    transitions,
    examples,
    uses,
    context,
    resume,
    ...(prompt && { prompt }),
  };
}

function readExamples(form: Form | undefined, report: Report): Example[] {
  return readList(form, report).flatMap((span) => {
    const fields = readFields(span, EXAMPLE, report);
    if (span.kind !== "map") return [];
    for (const data of [fields.input, fields.output]) reportAmbiguities(data, report);
    return {
      span,
      input: fields.input ? valueOf(fields.input) : { kind: "map", entries: [] },
      output: fields.output && valueOf(fields.output),
      transition: readMention(fields.transition, report)?.name,
      fixture: readMention(fields.fixture, report)?.name,
    };
  });
}
