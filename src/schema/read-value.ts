import type { Form } from "../syntax/form.js";
import type { Value } from "./value.js";

/** The form as data. A tag other than `#uuid` and `#inst` is dropped. */
export function valueOf(form: Form): Value {
  switch (form.kind) {
    case "nil":
      return { kind: "nil" };
    case "boolean":
      return { kind: "boolean", value: form.value };
    case "int":
    case "double":
      return { kind: form.kind, value: form.value };
    case "string":
    case "keyword":
    case "symbol":
      return { kind: form.kind, value: form.value };
    case "character":
    case "regex":
      return { kind: "string", value: form.value };
    case "list":
    case "vector":
    case "set":
    case "lambda":
      return { kind: form.kind === "lambda" ? "list" : form.kind, items: form.items.map(valueOf) };
    case "map":
      return {
        kind: "map",
        entries: form.entries.map(({ key, value }) => [valueOf(key), valueOf(value)]),
      };
    case "tagged":
      return (form.tag === "uuid" || form.tag === "inst") && form.form.kind === "string"
        ? { kind: form.tag, value: form.form.value }
        : valueOf(form.form);
  }
}
