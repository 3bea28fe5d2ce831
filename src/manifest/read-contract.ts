import { withDefinitions, type Scope } from "../schema/malli/registry.js";
import { eitherMap, flattenToMap } from "../schema/merge.js";
import { entryOf, isFaulty, resolved } from "../schema/parts.js";
import { readSchema } from "../schema/read.js";
import { mapsAt, restsIn, showingWhole } from "../schema/rest.js";
import { EMPTY_MAP, type MapSchema, type Schema } from "../schema/schema.js";
import { entriesOf, excerptOf, fieldOf, nameOf, type Form } from "../syntax/form.js";
import type { Report } from "../syntax/problem.js";
import type { Span } from "../syntax/source.js";
import { inQuotes, isEdn } from "../syntax/spelling.js";
import { readTable, refuse } from "./fields.js";
import { outputSchemasOf } from "./outcomes.js";
import type { Output, Workflow } from "./workflow.js";

const PER_TRANSITION = "per-transition";

/** The scope of a manifest with these `:schemas`. */
export function scopeOf(
  schemas: Form | undefined,
  report: Report,
  outer: Partial<Scope> = {},
): Scope {
  readTable(schemas, report);
  const { names = new Map(), shared, sourceType } = outer;
  return withDefinitions({ names, shared, sourceType, report }, schemas, readSchema);
}

/** Only a workflow's input may be open at its top, and only a cell's output may carry a rest. */
type Role = "workflow-input" | "cell-output";

/** A schema of the data map's keys. Undefined where it is too broken to say which they are. */
export function readKeys(form: Form | undefined, scope: Scope, role?: Role): MapSchema | undefined {
  if (!form || form.kind === "nil") return EMPTY_MAP;
  if (isPerTransition(form)) {
    const message =
      "Only the whole output of a cell or a workflow can be :per-transition. List the keys here.";
    scope.report({ code: "bad-schema", span: form, message });
    return undefined;
  }
  const schema = resolved(readSchema(form, scope));
  const keys = keysOf(schema, form, scope);
  if (!keys) return undefined;
  const refuse = (message: string): void =>
    scope.report({ code: "bad-schema", span: form, message });
  if (role !== "cell-output" && restsIn(keys).length > 0) {
    refuse(
      "Only a map in a cell's output can carry a rest. To keep any other keys, mark the map open.",
    );
  } else if (role !== "workflow-input" && (keys.open === "marked" || keys.restOf)) {
    refuse("A contract names each key of its top level. Mark a map under one of those keys.");
  }
  // `{}` and `[:map]` are a list of no keys, where `object`, `map?` and a record stand for any.
  const isAnyMap = schema === EMPTY_MAP || schema.kind === "map-of" || schema.kind === "any";
  return role === "workflow-input" && isAnyMap ? { ...keys, open: "implied" } : keys;
}

/** The input as the cell is shown it: whole, under each key whose rest its output carries. */
export function inputFor(output: Output, input: MapSchema, span: Span, report: Report): MapSchema {
  const keys = new Set<string>();
  for (const [key = "", ...path] of outputSchemasOf({ output }).flatMap(restsIn)) {
    const source = entryOf(input, key)?.schema;
    if (source && mapsAt(source, path).length > 0) keys.add(key);
    else {
      const place = inQuotes([key, ...path].join("."));
      const message = `The output carries the rest of ${place}, but the cell's input declares no map there, nor a list of maps.`;
      report({ code: "bad-schema", span, message });
    }
  }
  return [...keys].reduce(showingWhole, input);
}

function keysOf(schema: Schema, form: Form, scope: Scope): MapSchema | undefined {
  if (schema.kind === "map") return schema;
  if (isFaulty(schema)) return undefined;
  const keys = flattenToMap(schema);
  if (!keys) {
    const example = isEdn(form) ? "{:total :int}" : "{ total: int }";
    const message = `A contract is a map of keys, such as ${example}, and ${excerptOf(form)} is not.`;
    scope.report({ code: "bad-schema", span: form, message });
  } else if (schema.kind === "and" && onlyAddsKeys(schema.members)) {
    return { ...keys, asWritten: schema };
  } else if (schema.kind !== "any") {
    const message =
      "A contract is checked key by key, so only the keys that this schema names count, and no " +
      "rule between them is proven. Put the schema under one key, or write an output as :per-transition.";
    scope.report({ code: "loose-schema", span: form, message });
    // A run never shows a cell a tag that no branch declares.
    if (schema.kind !== "multi" || entryOf(keys, schema.key)) return { ...keys, asWritten: schema };
  }
  return keys;
}

/** Whether these are maps that have no key in common, and refuse none of each other's. */
function onlyAddsKeys(members: readonly Schema[]): boolean {
  const maps = members.map(resolved).flatMap((it) => (it.kind === "map" && !it.closed ? it : []));
  const keys = maps.flatMap(({ entries }) => entries.map(({ key }) => key));
  return maps.length === members.length && new Set(keys).size === keys.length;
}

/** `labels` are the cell's edge labels and transitions, which tell the older spelling apart. */
export function readOutput(
  form: Form | undefined,
  labels: () => readonly string[],
  scope: Scope,
): Output | undefined {
  if (form && isPerTransition(form)) return perTransition(form, scope, "cell-output");
  const schema = readKeys(form, scope, "cell-output");
  if (!schema) return undefined;
  const isBare = form?.kind === "map" && form.entries[0]?.key === schema.entries[0]?.span;
  if (!isBare || schema.entries.length === 0) return { kind: "single", schema };
  const schemas = new Map<string, MapSchema>();
  for (const entry of schema.entries) {
    const value = resolved(entry.schema);
    if (!labels().includes(entry.key)) return { kind: "single", schema };
    if (isFaulty(value)) return undefined;
    if (value.kind !== "map") return { kind: "single", schema };
    schemas.set(entry.key, value);
  }
  return { kind: "per-transition", schemas };
}

/** Undefined where it is too broken to say which exits there are. */
export function readWorkflowOutput(
  form: Form,
  scope: Scope,
): Pick<Workflow, "output" | "outcomes" | "outcomeSpans"> | undefined {
  if (!isPerTransition(form)) return { output: readKeys(form, scope) };
  const outcomes = perTransition(form, scope)?.schemas;
  if (!outcomes) return undefined;
  if (outcomes.size === 0) return {};
  const names = entriesOf(transitionTableOf(form)).map(({ key }) => key);
  const outcomeSpans = new Map(names.map((key) => [nameOf(key) ?? "", key]));
  return { output: eitherMap([...outcomes.values()]), outcomes, outcomeSpans };
}

/** The schemas of a per-transition output, by label. Undefined for any other output. */
export function transitionTableOf(form: Form | undefined): Form | undefined {
  if (!form || !isPerTransition(form)) return undefined;
  return form.kind === "vector" ? form.items[1] : fieldOf(form, PER_TRANSITION);
}

function isPerTransition(form: Form): boolean {
  if (form.kind === "vector") return nameOf(form.items[0]) === PER_TRANSITION;
  return !isEdn(form) && fieldOf(form, PER_TRANSITION) !== undefined;
}

function perTransition(
  form: Form,
  scope: Scope,
  role?: Role,
): (Output & { kind: "per-transition" }) | undefined {
  const isVector = form.kind === "vector";
  const table = transitionTableOf(form);
  const isAlone = isVector ? form.items.length === 2 : entriesOf(form).length === 1;
  if (table?.kind !== "map" || !isAlone) {
    const shape = isVector
      ? "[:per-transition {label schema}]"
      : ":per-transition alone, with a schema for each label";
    refuse(form, shape, scope.report);
    return undefined;
  }
  const rows = readTable(table, scope.report);
  const schemas = new Map<string, MapSchema>();
  for (const { name, value } of rows) {
    const schema = readKeys(value, scope, role);
    if (schema) schemas.set(name, schema);
  }
  return schemas.size === rows.length ? { kind: "per-transition", schemas } : undefined;
}
