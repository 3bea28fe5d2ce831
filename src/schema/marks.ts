import { type Form, itemsOf, nameOf } from "../syntax/form.js";
import type { Scope } from "./malli/registry.js";
import { refuseSchema } from "./refuse.js";
import type { Entry, Schema } from "./schema.js";

/** What a map says of the keys that it does not declare, as it is written. */
interface Marks {
  readonly closed: boolean | undefined;
  readonly open: boolean;
  readonly restOf: Form | undefined;
}

export function markedMap(entries: Entry[], { closed, open, restOf }: Marks, scope: Scope): Schema {
  const map = { kind: "map", entries, closed: closed === true } as const;
  if (restOf) {
    const path = (itemsOf(restOf) ?? [restOf]).map(nameOf);
    if (closed) return refuseSchema(restOf, "A closed map carries no rest.", scope);
    if (path.length > 0 && path.every((key) => key !== undefined)) return { ...map, restOf: path };
    const message = "This is a key of the cell's input, or a list of keys that leads into it.";
    return refuseSchema(restOf, message, scope);
  }
  if (closed) return map;
  return open || closed === false ? { ...map, open: open ? "marked" : "implied" } : map;
}
