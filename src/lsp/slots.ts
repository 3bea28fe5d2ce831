import type { Document } from "../manifest/document.js";
import type { ManifestKind } from "../manifest/files.js";
import { entryIn, ROOTS, type Role, type Shape } from "../manifest/grammar.js";
import { nameOf, type Form, type MapForm, type TextForm } from "../syntax/form.js";

/** A key or a value, with what the grammar expects of it. A schema, a predicate or a piece of data is one slot. */
export interface Slot extends Surroundings {
  readonly form: Form;
  readonly shape: Shape;
  /** For a key: the value beside it. */
  readonly value?: Form;
}

interface Surroundings {
  /** The map or the list that holds it. */
  readonly parent?: { readonly form: Form; readonly shape: Shape };
  /** The workflow or the fragment around it. */
  readonly graph?: MapForm;
  /** The name of the step that it speaks of. */
  readonly step?: Form;
}

/** A slot that holds a name. */
export interface NameSlot extends Slot {
  readonly form: TextForm;
  readonly role: Role;
  readonly name: string;
}

export function isSchema({ kind }: Shape): boolean {
  return kind === "schema" || kind === "output";
}

function isExpression({ kind }: Shape): boolean {
  return kind === "predicate" || kind === "given" || kind === "ensures";
}

/** It reads forms and not the workflow, so it has the names that are wrong or half-typed too. */
export function slotsIn(root: Form, kind: ManifestKind): Slot[] {
  const slots: Slot[] = [];

  function visit(form: Form, shape: Shape, around: Surroundings): void {
    const parent = { form, shape };
    const isData = shape.kind === "data" && !(shape.table && form.kind === "map");
    if (isSchema(shape) || isExpression(shape) || isData) slots.push({ ...around, form, shape });
    else if (form.kind === "map") {
      const isGraph = shape.title === "workflow" || shape.title === "fragment";
      visitMap(form, shape, isGraph ? { parent, graph: form } : { ...around, parent });
    } else if ("items" in form) {
      form.items.forEach((item, at) => {
        const inner = shape.tuple?.[at] ?? shape.item;
        if (inner) visit(item, inner, { ...around, parent });
      });
    } else slots.push({ ...around, form, shape });
  }

  function visitMap(map: MapForm, outer: Shape, around: Surroundings): void {
    for (const { key, value } of map.entries) {
      const entry = entryIn(outer, nameOf(key) ?? "", value);
      const shape = entry?.key ?? {};
      const isStep = shape.role === "step" || shape.role === "declaration";
      const inner = isStep ? { ...around, step: key } : around;
      slots.push({ ...inner, form: key, shape, value });
      if (entry) visit(value, entry.value, inner);
    }
  }

  visit(root, ROOTS[kind], {});
  return slots;
}

const nameSlots = new WeakMap<Document, NameSlot[]>();

export function nameSlotsIn(document: Document | undefined): NameSlot[] {
  if (!document?.root || !document.kind) return [];
  const found =
    nameSlots.get(document) ??
    slotsIn(document.root, document.kind).flatMap((slot) => {
      const { role } = slot.shape;
      const name = nameOf(slot.form);
      const isName = role && name !== undefined && !isSchema(slot.shape);
      return isName ? { ...slot, form: slot.form as TextForm, role, name } : [];
    });
  nameSlots.set(document, found);
  return found;
}
