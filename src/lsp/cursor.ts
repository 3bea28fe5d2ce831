import type { Project } from "../project/project.js";
import type { Span } from "../syntax/source.js";
import { keyAt, type KeyUse } from "./keys.js";
import { definitionsOfSchema, schemaNameAt, type SchemaName } from "./named-schemas.js";
import type { OpenProject } from "./open-project.js";
import { nameSlotsIn, type NameSlot } from "./slots.js";
import { namesStep } from "./steps.js";

/** A file that a request is about. It need not be a manifest. */
export interface OpenFile {
  readonly open: OpenProject;
  readonly project: Project;
  /** From the project's root. */
  readonly file: string;
}

export interface Cursor extends OpenFile {
  readonly offset: number;
}

/** What the text at a cursor stands for. */
export type Subject = { readonly span: Span } & (
  | { readonly kind: "step" | "id" | "fragment-file"; readonly slot: NameSlot }
  | { readonly kind: "schema"; readonly named: SchemaName }
  | { readonly kind: "key"; readonly use: KeyUse }
);

export function subjectAt({ project, file, offset }: Cursor): Subject | undefined {
  const { catalog } = project;
  const document = catalog.documentIn(file);
  if (!document?.kind) return undefined;
  const slot = nameSlotsIn(document).find(({ form }) => form.start <= offset && offset <= form.end);
  const isHelper = slot?.role === "shared" && catalog.definitionsOf(slot.name).length > 0;
  const kind = isHelper ? "id" : slot && kindOf(slot);
  if (slot && kind) return { kind, slot, span: slot.form };
  const use = keyAt(catalog, file, offset);
  if (use) return { kind: "key", use, span: use.span };
  const named = schemaNameAt(document, offset);
  const isDefined = named && definitionsOfSchema(project, named).length > 0;
  return isDefined ? { kind: "schema", named, span: named.span } : undefined;
}

function kindOf(slot: NameSlot): "step" | "id" | "fragment-file" | undefined {
  if (namesStep(slot)) return "step";
  if (slot.role === "id" || slot.role === "workflow-id") return "id";
  return slot.role === "fragment-file" ? slot.role : undefined;
}
