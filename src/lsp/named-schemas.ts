// The names under `schemas`, in one manifest or in the whole project: where each is defined and used.
import { schemasAtTop, type Document } from "../manifest/document.js";
import { scopeOf, transitionTableOf } from "../manifest/read-contract.js";
import type { Project } from "../project/project.js";
import { NAMED_TYPES } from "../schema/malli/named-types.js";
import type { Scope, SharedNames } from "../schema/malli/registry.js";
import { entryOf, writtenPartsOf } from "../schema/parts.js";
import { readSchema } from "../schema/read.js";
import { EMPTY_MAP, type Schema } from "../schema/schema.js";
import { asOneMap } from "../schema/selection.js";
import { SIMPLE_TYPES } from "../schema/short/names.js";
import { entriesOf, fieldOf, nameOf, textOf, wordIn, type Form } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { isEdn } from "../syntax/spelling.js";
import { CannotEdit, holds, replace, type Edit } from "./edits/forms.js";
import { identityOf } from "./places.js";
import { isSchema, slotsIn } from "./slots.js";
import { documentsOf } from "./steps.js";

export interface SchemaName {
  readonly name: string;
  readonly span: Span;
  readonly document: Document;
  /** The workflow or the fragment around it. */
  readonly graph?: Form;
  readonly isDefinition?: true;
  /** True where the name has no text of its own, or is a key of the data too. */
  readonly isFixed?: boolean;
}

type Place = Pick<SchemaName, "document" | "graph">;

const ignore = (): void => undefined;

/** Each schema that is written in a file. */
function schemasIn({ root, kind }: Document): { form: Form; graph?: Form }[] {
  const slots = root && kind ? slotsIn(root, kind).filter(({ shape }) => isSchema(shape)) : [];
  return slots.flatMap(({ form, graph }) => {
    const table = transitionTableOf(form);
    return (table ? entriesOf(table).map(({ value }) => value) : [form]).map((form) => ({
      form,
      graph,
    }));
  });
}

function partsWrittenIn(root: Schema): Set<Schema> {
  const parts = new Set([root]);
  for (const part of parts) for (const inner of writtenPartsOf(part)) parts.add(inner);
  return parts;
}

const namesByDocument = new WeakMap<Document, SchemaName[]>();

function namesIn(document: Document): SchemaName[] {
  const names = namesByDocument.get(document) ?? [...definitionsIn(document), ...usesIn(document)];
  namesByDocument.set(document, names);
  return names;
}

function definitionsIn(document: Document): SchemaName[] {
  const { root } = document;
  const inline = entriesOf(fieldOf(root, "fragments")).map((it) => fieldOf(it.value, "fragment"));
  return [root, ...inline].flatMap((graph) =>
    entriesOf(schemasAtTop(graph)).map(({ key }): SchemaName => {
      return { name: nameOf(key) ?? "", span: key, document, graph, isDefinition: true };
    }),
  );
}

/** The reader itself tells them, so a key or a text that looks like a name is none. */
function usesIn(document: Document): SchemaName[] {
  return schemasIn(document).flatMap(({ form, graph }) => {
    const met: Pick<SchemaName, "name" | "span">[] = [];
    const use: SharedNames["use"] = (name, span) => {
      // A whole type is first tried as a name.
      if (/[\s<[{(|&"']/.test(name)) return undefined;
      met.push({ name, span });
      return EMPTY_MAP;
    };
    const schema = readSchema(form, {
      names: new Map(),
      shared: { names: new Map(), use },
      report: ignore,
    });
    const entries = [...partsWrittenIn(schema)].flatMap((it) =>
      it.kind === "map" ? it.entries : [],
    );
    return met.map(({ name, span }) => {
      // In `Malli<"…">` a name lies in a text of its own.
      if (span.source !== form.source) return { name, span: form, document, graph, isFixed: true };
      const isKey = isEdn(span) && entries.some((it) => it.span && holds(span, it.span));
      return { name, span: wordIn(span, name), document, graph, isFixed: isKey };
    });
  });
}

export function schemaNameAt(document: Document, offset: number): SchemaName | undefined {
  return namesIn(document).find(
    ({ span }) => span.start - Number(isEdn(span)) <= offset && offset <= span.end,
  );
}

/** The keys under `schemas` that give this name here. Files of contracts/ may say the same twice. */
export function definitionsOfSchema(
  { catalog }: Project,
  { name, document, graph }: SchemaName,
): Form[] {
  const shared = catalog.sharedSchemas();
  const own = [graph, document.root]
    .flatMap((it) => entriesOf(schemasAtTop(it)))
    .find(({ key }) => nameOf(key) === name)?.key;
  const isShared = shared.names.has(name) && shared.keysOf(name).some((key) => key === own);
  return own && !isShared ? [own] : shared.keysOf(name);
}

/** Every definition and use of the same schema. */
export function namesLike(project: Project, subject: SchemaName): SchemaName[] {
  const definitions = definitionsOfSchema(project, subject);
  return documentsOf(project, subject.document.source.file)
    .filter(({ source }) => source.text.includes(subject.name))
    .flatMap(namesIn)
    .filter(
      (it) =>
        it.name === subject.name &&
        definitionsOfSchema(project, it).some((key) => definitions.includes(key)),
    );
}

/** The names that are in force at a place. */
export function scopeAt({ document, graph }: Place): Scope {
  const outer = scopeOf(schemasAtTop(document.root), ignore, document);
  return graph && graph !== document.root ? scopeOf(schemasAtTop(graph), ignore, outer) : outer;
}

export function renameSchema(project: Project, subject: SchemaName, name: string): Edit[] {
  const all = namesLike(project, subject);
  if (all.some(({ span }) => !isEdn(span)) && !/^[A-Z]\w*$/.test(name)) {
    throw new CannotEdit(
      "In YAML and JSON, name a schema as a type: a capital, then letters and digits.",
    );
  }
  const isTaken = all.some((it) => definitionsOfSchema(project, { ...it, name }).length > 0);
  if (isTaken || SIMPLE_TYPES.has(name) || NAMED_TYPES.has(name)) {
    throw new CannotEdit(`A schema is already named "${name}".`);
  }
  const fixed = all.find(
    ({ isFixed, span }) => isFixed === true || !textOf(span).includes(subject.name),
  );
  if (fixed) {
    throw new CannotEdit(
      `In ${fixed.span.source.file}, "${subject.name}" is written in a way that needs a person.`,
    );
  }
  return all.map(({ span }) => replace(wordIn(span, subject.name), name));
}

/** Where a `Pick` or an `Omit` names one of the keys that are declared at these places. */
export function selectionsOfKey(
  project: Project,
  key: string,
  declarations: readonly Span[],
): Span[] {
  const places = new Set(declarations.map(identityOf));
  const documents = documentsOf(project).filter(({ source }) => /pick|omit/i.test(source.text));
  return documents.flatMap((document) => {
    const scopes = new Map<Form | undefined, Scope>();
    return schemasIn(document).flatMap(({ form, graph }) => {
      const scope = scopes.get(graph) ?? scopeAt({ document, graph });
      scopes.set(graph, scope);
      return [...partsWrittenIn(readSchema(form, scope))].flatMap((part) => {
        const selection = part.kind === "ref" ? part.selection : undefined;
        if (!selection || selection.by === "&") return [];
        const declared = entryOf(asOneMap(selection.from) ?? EMPTY_MAP, key)?.span;
        if (!declared || !places.has(identityOf(declared))) return [];
        return selection.keys.flatMap((it) =>
          it.key === key && it.span.source === form.source ? it.span : [],
        );
      });
    });
  });
}
