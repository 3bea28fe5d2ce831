import { asDeclared } from "../../schema/as-declared.js";
import { eitherMap } from "../../schema/merge.js";
import { valueOf } from "../../schema/read-value.js";
import { ANY, type Schema } from "../../schema/schema.js";
import {
  entriesOf,
  excerptOf,
  fieldOf,
  itemsOf,
  nameOf,
  textOf,
  type Form,
  type MapForm,
} from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import { isEdn } from "../../syntax/spelling.js";
import { schemasAtTop } from "../document.js";
import { DATA, entryIn, EXAMPLE, PREDICATE, TRIGGER, type Shape } from "../grammar.js";
import { scopeOf } from "../read-contract.js";
import type { Context } from "./context.js";
import { name, pieceOf, text, vector, type KeyedRow, type Piece, type Row } from "./piece.js";
import { translatePredicate } from "./predicates.js";
import { translateOutput, translateSchema } from "./schemas.js";

/** The form in the new spelling. Whatever is not of the shape that belongs there goes over as data. */
export function translate(form: Form, shape: Shape, context: Context): Piece {
  const { kind, item } = shape;
  // YAML and JSON spell schemas and predicates alike.
  const crosses = isEdn(form) !== (context.to === "edn");
  const isNil = form.kind === "nil";
  if (kind !== "data" && kind !== "dispatches") {
    if (form.kind === "map" && (shape.fields ?? shape.table)) return fields(form, shape, context);
    if (item && itemsOf(form)) {
      const inner = item.fields?.schemas ? withSchemas(schemasAtTop(form), context) : context;
      return list(form, (it) => translate(it, item, inner), context);
    }
  }
  switch (kind) {
    case "name":
      // A function that is written in place is known by its text.
      if (form.kind === "list" || form.kind === "lambda") return text(textOf(form));
      return keyOf(form, context);
    case "text": {
      const written = nameOf(form);
      if (written === undefined) break;
      return text(shape.role === "fragment-file" ? context.refTo(written) : written);
    }
    case "schema":
      if (isNil ? textOf(form) === "null" && context.to === "edn" : crosses) {
        return translateSchema(form, context);
      }
      break;
    case "output":
      if (crosses && !isNil) return translateOutput(form, context);
      break;
    case "predicate":
      if (crosses) return translatePredicate(form, context);
      break;
    case "given":
    case "ensures":
      if (crosses) return translatePredicate(form, context, kind);
      break;
    case "dispatches":
      if (crosses && !isNil) return dispatches(form, context);
      break;
    default:
  }
  return data(form, ANY, context);
}

function withSchemas(schemas: Form | undefined, outer: Context): Context {
  const report = (): void => undefined;
  const names = schemas && scopeOf(schemas, report, outer).names;
  const definitions = new Set(entriesOf(schemas).map(({ value }) => value));
  return names ? { ...outer, names, definitions } : outer;
}

function fields(form: MapForm, shape: Shape, outer: Context): Piece {
  const context = withSchemas(shape.fields?.schemas && fieldOf(form, "schemas"), outer);
  const entries = form.entries.filter(({ key }) => {
    const written = nameOf(key) ?? "";
    if (context.to !== "edn" || shape.table || !/^(x-|\$schema$)/.test(written)) return true;
    if (written !== "$schema") context.lose("annotation", key, `EDN has no place for ${written}.`);
    return false;
  });
  return map({ ...form, entries }, context, (key, value) => {
    if (shape === EXAMPLE && (key === "input" || key === "output")) {
      return data(value, schemaOfExample(form, key, context), context);
    }
    if (shape === TRIGGER && key === "input")
      return data(value, context.inputs.get(form.source.file) ?? ANY, context);
    return translate(value, entryIn(shape, key, value)?.value ?? DATA, context);
  });
}

function schemaOfExample(example: Form, part: "input" | "output", { cells }: Context): Schema {
  const cell = cells.get(example);
  if (!cell || part === "input") return cell?.input ?? ANY;
  const { output } = cell;
  if (output.kind === "single") return output.schema;
  const transition = nameOf(fieldOf(example, "transition")) ?? "";
  return output.schemas.get(transition) ?? eitherMap([...output.schemas.values()]);
}

/** In EDN, data gets the keywords and sets that its schema asks for. */
function data(form: Form, schema: Schema, context: Context): Piece {
  if (context.to === "edn") return pieceOf(asDeclared(valueOf(form), schema));
  if (form.kind === "map") return map(form, context, (_, value) => data(value, ANY, context));
  if ("items" in form) return list(form, (item) => data(item, ANY, context), context);
  if (form.kind === "double" && context.to === "json" && !Number.isFinite(form.value)) {
    context.lose("meaning", form, `JSON has no number ${excerptOf(form)}.`);
  }
  return pieceOf(valueOf(form));
}

function dispatches(form: Form, context: Context): Piece {
  const pairs = itemsOf(form)?.map(itemsOf) ?? entriesOf(form).map((it) => [it.key, it.value]);
  const rows = pairs.flatMap((pair): KeyedRow[] => {
    const [label, predicate, extra] = pair ?? [];
    if (!label || !predicate || extra) return [];
    const value = (): Piece => translate(predicate, PREDICATE, context);
    return [{ key: keyOf(label, context), ...row(label, predicate, value, context) }];
  });
  if (rows.length < pairs.length || rows.length === 0) return data(form, ANY, context);
  const labels = new Set(pairs.map((pair) => nameOf(pair?.[0])));
  if (context.to !== "edn" && labels.size === rows.length) return { kind: "map", entries: rows };
  const items = rows.map(({ key, value, comments }) => ({ value: vector(key, value), comments }));
  return { kind: "vector", items };
}

function map(form: MapForm, context: Context, of: (key: string, value: Form) => Piece): Piece {
  const entries = form.entries.map(({ key, value }) => {
    const piece = (): Piece => of(nameOf(key) ?? "", value);
    return { key: keyOf(key, context), ...row(key, value, piece, context) };
  });
  return { kind: "map", entries };
}

function list(form: Form, of: (item: Form) => Piece, context: Context): Piece {
  const items = (itemsOf(form) ?? []).map((item) => row(item, item, () => of(item), context));
  return { kind: "vector", items };
}

/** A row has the comments above it, those on its line, and those inside that nothing else took. */
function row(first: Span, last: Span, translated: () => Piece, { comments }: Context): Row {
  const isOneLine = comments.all.length > 0 && !textOf({ ...first, end: last.end }).includes("\n");
  const above = isOneLine ? comments.through(first.start) : comments.before(first.start);
  const value = translated();
  return { value, comments: [...above, ...comments.through(last.end)] };
}

function keyOf(form: Form, context: Context): Piece {
  const written = nameOf(form);
  return written === undefined ? data(form, ANY, context) : name(written);
}
