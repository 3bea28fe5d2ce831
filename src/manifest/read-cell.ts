import type { Scope } from "../schema/malli/registry.js";
import { valueOf } from "../schema/read-value.js";
import type { Form } from "../syntax/form.js";
import type { Report } from "../syntax/problem.js";
import { isEdn } from "../syntax/spelling.js";

import { readPredicate } from "./clojure/read.js";
import { Copier, Earlier, type SamplesSeenFrom } from "./copies.js";
import {
  readChoice,
  readFields,
  readList,
  readMention,
  readMentions,
  readString,
  readTable,
  refuse,
  type Fields,
} from "./fields.js";
import { CELL, CELL_CONTRACT, EXAMPLE } from "./grammar.js";
import { readJavaScript } from "./javascript/read.js";
import type { Predicate, RuleKind } from "./predicate.js";
import { inputFor, readKeys, readOutput } from "./read-contract.js";
import { readImpl } from "./read-impl.js";
import { readPrompt, resourceOf } from "./read-prompt.js";
import {
  AMBIENTS,
  type Ambient,
  type Cell,
  type Example,
  type Mention,
  type ResourceCall,
} from "./workflow.js";

export type CellFields = Fields<typeof CELL>;

/** Undefined where the schemas are too broken to say what the cell reads and adds. */
export function readCell(
  id: Mention,
  fields: CellFields,
  edgeLabels: () => readonly string[],
  scope: Scope,
  samples: SamplesSeenFrom,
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
  const given = readRules(fields.given, "given", report);
  const ensures = readRules(fields.ensures, "ensures", report);
  const ambient = readAmbient(fields.ambient, report);
  const examples = readExamples(fields.examples, samples, report);
  const uses = readMentions(fields.uses, report);
  const context = readMentions(fields.context, report);
  const isMap = !fields.schema || fields.schema.kind === "map";
  if (!input || !output || !isMap || (fields.resume && !resume)) return undefined;
  const { name, span } = id;
  return {
    id: name,
    span,
    doc,
    input: inputFor(output, input, schema.output ?? span, report),
    output,
    requires,
    transitions,
    given,
    ensures,
    ambient,
    examples,
    uses,
    context,
    resume,
    ...(prompt && { prompt }),
    ...readImpl(fields, report),
  };
}

function readRules(form: Form | undefined, kind: RuleKind, report: Report): Predicate[] {
  if (form?.kind === "list" && form.items[0]?.kind === "symbol") {
    refuse(form, "a vector of rules", report);
    return [];
  }
  return readList(form, report).flatMap((rule) =>
    isEdn(rule) ? readPredicate(rule, kind) : (readJavaScript(rule, report, kind) ?? []),
  );
}

function readAmbient(form: Form | undefined, report: Report): Ambient[] {
  const named = readList(form, report).map((it) =>
    readChoice(it, CELL.fields.ambient.item, report),
  );
  return AMBIENTS.filter((name) => named.includes(name));
}

/** An example with a finding in its copies is left out. */
function readExamples(form: Form | undefined, samples: SamplesSeenFrom, report: Report): Example[] {
  const earlier = new Earlier(new Copier(samples, report));
  return readList(form, report).flatMap((span) => {
    const fields = readFields(span, EXAMPLE, report);
    if (span.kind !== "map") return [];
    const data = earlier.expand(span, fields, readMention(fields.name, report)?.name);
    if (!data) return [];
    const { input, output, calls } = data;
    const hasCopy = input !== fields.input || output !== fields.output;
    return {
      span,
      input: input ? valueOf(input) : { kind: "map", entries: [] },
      output: output && valueOf(output),
      transition: readMention(fields.transition, report)?.name,
      fixture: readMention(fields.fixture, report)?.name,
      ...(calls && { calls: readCalls(calls, report) }),
      ...(hasCopy && { expanded: { input, output } }),
    };
  });
}

function readCalls(form: Form, report: Report): ResourceCall[] {
  const sample = isEdn(form) ? '{:db.setStock ["mug" 8]}' : "{ db.setStock: [mug, 8] }";
  return readList(form, report).flatMap((call) => {
    const isCall =
      call.kind === "map" && call.entries.every(({ value }) => value.kind === "vector");
    if (!isCall || call.entries.length === 0) {
      refuse(call, `a method with the list of its arguments, such as ${sample}`, report);
      return [];
    }
    return readTable(call, report).map(({ name, span, value }) => {
      return { span, method: name, args: readList(value, report).map((arg) => valueOf(arg)) };
    });
  });
}
