/** The two ends of an edge, for a finding about a key: who reads it, and who gives it. */
import type { Producer } from "../../analysis/available.js";
import { flowOf } from "../../analysis/flow/flow.js";
import { inputsOf, spanOfNeed } from "../../analysis/rules/inputs.js";
import type { Catalog } from "../../manifest/catalog.js";
import { transitionTableOf } from "../../manifest/read-contract.js";
import type { Step, Workflow } from "../../manifest/workflow.js";
import { entryOf, fieldAt, resolved, withChildren } from "../../schema/parts.js";
import { mapsAt } from "../../schema/rest.js";
import type { Entry, Schema } from "../../schema/schema.js";
import { fieldOf, type Form } from "../../syntax/form.js";
import { printKey } from "../../syntax/words.js";
import { changeEntry, namedSchemaAround } from "../edits/entries.js";
import { formsAround, type Edit } from "../edits/forms.js";
import { addKey, typeOfEntry } from "../edits/keys.js";
import type { Fix, FixContext } from "./fix.js";

export interface End {
  /** As a title names it. */
  readonly owner: string;
  /** Of the top-level key. */
  readonly entry: Entry;
  /** The schemas that have the key, as their owner writes them. */
  readonly forms: readonly Form[];
}

export function ownerOf(producer: string | undefined): string {
  return producer === undefined ? "the workflow's input" : printKey(producer);
}

export function readerOf({ project, fault, workflow, step }: FixContext): End | undefined {
  const isOfReader = fault && ("role" in fault || fault.code === "never-given");
  if (!workflow || !isOfReader) return undefined;
  const { cell, key = "", span } = fault;
  for (const { reader } of inputsOf(workflow, flowOf(workflow))) {
    const entry = reader.name === cell ? entryOf(reader.keys, key) : undefined;
    if (!entry || spanOfNeed(workflow, reader, entry) !== span) continue;
    if (reader.role === "output") {
      const forms = schemasOf(project.catalog, workflow, "output", key);
      return { owner: "the workflow's output", entry, forms };
    }
    const isOwn = step && reader.role === "step" && !step.each;
    const forms = isOwn ? schemasOf(project.catalog, step, "input", key) : [];
    return { owner: printKey(reader.name), entry, forms };
  }
  return undefined;
}

export function producerOf({ project, workflow }: FixContext, { step, entry }: Producer): End {
  const [holder, side] =
    step === undefined
      ? [workflow, "input" as const]
      : [workflow?.steps.get(step), "output" as const];
  const forms = holder ? schemasOf(project.catalog, holder, side, entry.key) : [];
  return { owner: ownerOf(step), entry, forms };
}

function schemasOf(
  catalog: Catalog,
  holder: Step | Workflow,
  side: "input" | "output",
  key: string,
): Form[] {
  if ("workflow" in holder) return schemasOf(catalog, holder.workflow, side, key);
  if (!("steps" in holder) && holder.kind !== "cell") return [];
  const contract =
    "steps" in holder
      ? catalog.documentIn(holder.span.source.file)?.root
      : formsAround(catalog, holder.cell.span)[1];
  const form = fieldOf(fieldOf(contract, "schema"), side) ?? fieldOf(contract, `${side}-schema`);
  const output = "steps" in holder ? undefined : holder.cell.output;
  const outcomes =
    "steps" in holder ? holder.outcomes : output?.kind === "per-transition" && output.schemas;
  if (side === "input" || !outcomes) return form ? [form] : [];
  const table = transitionTableOf(form) ?? form;
  return [...outcomes].flatMap(
    ([label, keys]) => (entryOf(keys, key) && fieldOf(table, label)) ?? [],
  );
}

/** The entry, and then that of each key further in, as far as they are declared. */
export function entriesAlong(entry: Entry, [key, ...further]: readonly string[]): Entry[] {
  const [inner] = mapsAt(entry.schema, []).flatMap((map) => entryOf(map, key ?? "") ?? []);
  return [entry, ...(inner && key !== undefined ? entriesAlong(inner, further) : [])];
}

/**
 * The fixes that change one key of an end. Where a named schema or the project's code declares it, one
 * changes it for this end alone. The other changes the named schema, and says so.
 */
export function changesAt(
  { project: { catalog } }: FixContext,
  { owner, entry, forms }: End,
  inside: readonly string[],
  title: string,
  change: (entry: Entry) => Entry,
): Fix[] {
  const along = entriesAlong(entry, inside);
  const target = along[inside.length];
  if (!target) return [];
  const named = target.span && namedSchemaAround(catalog, target.span);
  const depth = along.findLastIndex(({ span }) => {
    return span !== undefined && namedSchemaAround(catalog, span) === undefined;
  });
  const alone = (): Edit[] => {
    const own = along[depth];
    if (own) return changeEntry(catalog, own, changedIn(own, inside.slice(depth), change));
    const changed = changedIn(entry, inside, change);
    return forms.flatMap((form) => {
      return addKey(form, entry.key, typeOfEntry(catalog, form, changed), changed.optional);
    });
  };
  const fixes = [{ title: `${title} in ${owner}`, edits: alone }];
  if (named === undefined) return fixes;
  const edits = (): Edit[] => changeEntry(catalog, target, change(target));
  return [
    ...fixes,
    { title: `${title} in the schema ${printKey(named)}, for all that use it`, edits },
  ];
}

/** The names on the way to the key are written out. */
function changedIn(
  entry: Entry,
  [key, ...further]: readonly string[],
  change: (entry: Entry) => Entry,
): Entry {
  if (key === undefined) return change(entry);
  const met = new Set<Schema>();
  const visit = (written: Schema): Schema => {
    const schema = resolved(written);
    if (met.has(schema) || !fieldAt(schema, [key])) return written;
    met.add(schema);
    if (schema.kind !== "map") return withChildren(schema, visit);
    const entries = schema.entries.map((it) =>
      it.key === key ? changedIn(it, further, change) : it,
    );
    return { ...schema, entries };
  };
  return { ...entry, schema: visit(entry.schema) };
}
