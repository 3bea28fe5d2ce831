import type { Scope } from "../schema/malli/registry.js";
import { valueOf } from "../schema/read-value.js";
import { toJson, type JsonObject } from "../schema/value.js";
import { nameOf, type Form } from "../syntax/form.js";
import { LIMITS } from "../syntax/limits.js";
import { nearMiss, suggesting } from "../syntax/near-miss.js";
import type { Report } from "../syntax/problem.js";
import { printKey } from "../syntax/words.js";
import { reportAmbiguities } from "../syntax/yaml/ambiguity.js";
import { differingParts, readDefinition } from "./definitions.js";
import type { Definition, Library } from "./document.js";
import { reportAt, type Draft } from "./draft.js";
import { need, readCount, readFields, readId, readMention, refuse } from "./fields.js";
import { CELL, EACH } from "./grammar.js";
import { readCell, type CellFields } from "./read-cell.js";
import { resourceOf } from "./read-prompt.js";
import type { Cell, Each, Mention, Step, Workflow } from "./workflow.js";

/** Finishes a draft: reads its cell, or looks its id up. */
export function readStep(draft: Draft, library: Library): Step {
  const { name, span, section, form, edges, dispatches, timeoutMs, resilience, transforms } = draft;
  const report = reportAt(name, section.scope.report);
  const body = form && readBody(form, draft, { ...section.scope, report }, library);
  const handler = readMention(body?.fields["on-error"], report);
  const onError = handler ? section.rename(handler) : draft.onError;
  const { fragment } = section;
  const base = {
    name,
    span,
    edges,
    dispatches,
    onError,
    timeoutMs,
    resilience,
    transforms,
    fragment,
  };
  const each = body?.fields.each && readEach(body.fields.each, report);
  if (body?.fields.each && !each) draft.hasGaps = true;
  if (draft.isBroken) return { kind: "unresolved", ...base };
  if (draft.join) return { kind: "join", ...base, ...draft.join };
  if (body?.workflow) return { kind: "workflow", ...base, each, workflow: body.workflow };
  if (!body?.cell) return { kind: "unresolved", ...base };
  const params = readParams(body.fields.params, report);
  return { kind: "cell", ...base, each, cell: body.cell, params };
}

function readEach(form: Form, report: Report): Each | undefined {
  const fields = readFields(form, EACH, report);
  const [of, as, into] = (["of", "as", "into"] as const).map((key) =>
    readMention(need(form, fields, key, report), report),
  );
  const pick = readMention(fields.pick, report);
  const concurrency = readCount(fields.concurrency, report) ?? 1;
  return of && as && into ? { of, as, into, pick, concurrency } : undefined;
}

interface Body {
  readonly fields: CellFields;
  readonly cell?: Cell;
  readonly workflow?: Workflow;
}

function readBody(form: Form, draft: Draft, scope: Scope, library: Library): Body {
  const { report } = scope;
  if (form.kind !== "map" && nameOf(form) === undefined) {
    refuse(form, "a cell, or the id of a cell or a workflow", report);
    return { fields: {} };
  }
  const fields = form.kind === "map" ? readFields(form, CELL, report) : { id: form };
  const id = readId(need(form, fields, "id", report), report);
  if (!id) return { fields };
  const labels = (): string[] => {
    const edges = fields.each ? [] : draft.edges;
    return [...edges, ...draft.dispatches].flatMap(({ label }) => label?.name ?? []);
  };
  const inherits = !fields.schema || nameOf(fields.schema) === "inherit";
  if (!inherits) return { fields, cell: readCell(id, fields, labels, scope, library.samples) };

  const definitions = library.definitionsOf(id.name);
  const [first] = definitions;
  const workflow = first && !first.graph ? undefined : library.workflowWithId(id.name);
  const namesOwnCell = first && workflow === "contains-itself";
  if (workflow && !namesOwnCell) return { fields, workflow: usable(workflow, id, report) };
  if (first) {
    const isSettled = !first.graph || isOnlyContract(first, definitions, id, report);
    return isSettled ? inherit(first, id, fields, labels(), scope) : { fields };
  }
  if (form.kind === "map" && !fields.schema) {
    const message = `${printKey(id.name)} has no :schema, so it reads no key and adds none.`;
    report({ code: "no-schema", span: id.span, message });
    return { fields, cell: readCell(id, fields, labels, scope, library.samples) };
  }
  const fault = `No workflow, and no cell with a schema, has the id ${printKey(id.name)}.`;
  const words = suggesting(fault, nearMiss(id.name, library.ids()));
  report({ code: "unknown-id", span: id.span, ...words });
  return { fields };
}

function usable(
  workflow: NonNullable<ReturnType<Library["workflowWithId"]>>,
  { name, span }: Mention,
  report: Report,
): Workflow | undefined {
  if (workflow === "contains-itself") {
    const message = `Through ${printKey(name)}, this workflow contains itself. To repeat, use an edge back.`;
    report({ code: "recursive-workflow", span, message });
  } else if (workflow === "too-deep") {
    report({
      code: "limit",
      span,
      message: `Workflows are nested more than ${LIMITS.nestedWorkflows} deep in ${printKey(name)}.`,
    });
  } else if (workflow.complete) return workflow;
  else reportBroken({ name, span }, workflow.span.source.file, report);
  return undefined;
}

function isOnlyContract(
  first: Definition,
  all: readonly Definition[],
  id: Mention,
  report: Report,
): boolean {
  const other = all.find((definition) =>
    differingParts(first, definition).some((it) => it !== "doc"),
  );
  if (!other) return true;
  report({
    code: "ambiguous-id",
    span: id.span,
    message: `${printKey(id.name)} has more than one contract. Put the one that you mean in contracts/.`,
    related: [first, other].map(({ id: { span } }) => ({ span, message: "One is here." })),
  });
  return false;
}

/** The cell as defined, with whatever this use says of it laid over. */
function inherit(
  definition: Definition,
  id: Mention,
  own: CellFields,
  labels: string[],
  scope: Scope,
): Body {
  if (!definition.document.complete) {
    reportBroken(id, definition.document.source.file, scope.report);
    return { fields: own };
  }
  const local = readCell(
    id,
    { ...own, schema: undefined },
    () => labels,
    scope,
    definition.document.samples,
  );
  const transitions = local?.transitions.map(({ name }) => name) ?? [];
  const defined = readDefinition(definition, [...labels, ...transitions]);
  defined.problems.forEach(scope.report);
  // Another workflow's :on-error and :params belong to that workflow.
  const fields = definition.graph ? own : { ...defined.fields, ...own, each: own.each };
  if (!local || !defined.cell) return { fields };
  // A part of a cell has the name of the key that it is read from.
  const given = Object.entries(local).filter(([key]) => key in own);
  const cell: Cell = { ...defined.cell, ...Object.fromEntries(given) };
  if (!cell.prompt) return { fields, cell };
  // A prompt of this use's own does not go to the resource that the definition names.
  const named = local.prompt ? local.requires : cell.requires;
  return { fields, cell: { ...cell, requires: [resourceOf(cell.prompt, named, scope.report)] } };
}

function reportBroken({ name, span }: Mention, file: string, report: Report): void {
  const message = `${printKey(name)} is defined in ${file}, which cannot be read. Correct that file.`;
  report({ code: "broken-reference", span, message });
}

function readParams(form: Form | undefined, report: Report): JsonObject {
  if (!form) return {};
  reportAmbiguities(form, report);
  const params = toJson(valueOf(form));
  if (params && typeof params === "object" && !Array.isArray(params)) return params;
  refuse(form, "a map", report);
  return {};
}
