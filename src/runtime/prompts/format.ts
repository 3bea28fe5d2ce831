import { routingOf } from "../../manifest/outcomes.js";
import { lineOf } from "../../manifest/rules.js";
import type { CellStep } from "../../manifest/workflow.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { childrenOf } from "../../schema/parts.js";
import type { MapSchema, RefSchema, Schema } from "../../schema/schema.js";
import { printType } from "../../schema/short/print.js";
import { parseExactJson } from "../../syntax/json/exact.js";
import { messageOf, SIGNAL_PREFIX, TRANSITION_SIGNAL, type Data } from "../data.js";

const STYLE = { isForMessage: false, isNamed: () => true };

const NOTATION =
  "The types are TypeScript's. A tag such as MaxLength<80> is a limit, and Doc<…> explains a key. " +
  "A keyword, a uuid and an inst (ISO 8601) are strings, and a set is an array. Add no other key.";

/** Tells a model the forms that a cell's result may take. Undefined where it has nothing to say. */
export function formatOf(step: CellStep): string | undefined {
  const { by, outcomes } = routingOf(step);
  const mustChoose = by === "transition";
  if (!mustChoose && outcomes.every(({ schema }) => schema.entries.length === 0)) return undefined;
  const schemas = outcomes.map(({ label = "", schema }) => {
    return mustChoose ? withTransition(label, schema) : schema;
  });
  const forms = [...new Set(schemas.map((schema) => printType(schema, STYLE)))];
  const names = namesIn(schemas).map((it) => `type ${it.name} = ${printType(it.resolve(), STYLE)}`);
  const lead = forms.length === 1 ? "this type" : "one of these types";
  return [`one JSON object of ${lead}:`, ...forms, ...names, NOTATION, ...rulesOf(step)].join(
    "\n\n",
  );
}

function rulesOf({ cell: { ensures } }: CellStep): string[] {
  const lead =
    "These rules must hold, where output is your object and input is the data of the task:";
  return ensures.length === 0 ? [] : [[lead, ...ensures.map(lineOf)].join("\n")];
}

function withTransition(label: string, schema: MapSchema): MapSchema {
  const only: Schema = { kind: "enum", values: [{ kind: "string", value: label }] };
  const entry = { key: TRANSITION_SIGNAL, optional: false, schema: only };
  return { ...schema, entries: [entry, ...schema.entries.filter(({ key }) => key !== entry.key)] };
}

function namesIn(outermost: readonly Schema[]): RefSchema[] {
  const all = new Set(outermost);
  const names = new Map<Schema, RefSchema>();
  for (const schema of all) {
    if (schema.kind === "ref") names.set(schema.resolve(), schema);
    for (const part of schema.kind === "ref" ? [schema.resolve()] : childrenOf(schema))
      all.add(part);
  }
  return [...names.values()];
}

/** `fault` goes on from "The reply". */
export type Reading = { readonly result: Data } | { readonly fault: string };

/** The JSON object in a reply, which may stand in a code fence or after some prose. */
export function readReply(text: string): Reading {
  const end = text.lastIndexOf("}") + 1;
  // Prose may have braces of its own. An object inside the answer is indented, or not at a line's start.
  const starts = [text.indexOf("{"), text.lastIndexOf("\n{", end) + 1];
  let fault = "holds no JSON object";
  for (const start of starts.filter((at) => text[at] === "{")) {
    try {
      const result = parseExactJson(text.slice(start, end || undefined));
      if (isPlainObject(result)) return withoutSignals(result);
    } catch (error) {
      fault = `is not valid JSON: ${messageOf(error)}`;
    }
  }
  return { fault };
}

/** Text in a run's data can steer a model, and so a reply may choose an edge but not halt the run. */
function withoutSignals(result: Data): Reading {
  const signal = Object.keys(result).find((key) => {
    return key.startsWith(SIGNAL_PREFIX) && key !== TRANSITION_SIGNAL;
  });
  return signal === undefined ? { result } : { fault: `has the key "${signal}", which it may not` };
}
