import type { Form } from "../syntax/form.js";
import { isEdn } from "../syntax/spelling.js";
import { readMalli } from "./malli/read.js";
import type { Scope } from "./malli/registry.js";
import type { Schema } from "./schema.js";
import { readShortForm } from "./short/read.js";

/** A schema, in the spelling of the file that holds it. */
export function readSchema(form: Form, scope: Scope): Schema {
  return isEdn(form) ? readMalli(form, scope) : readShortForm(form, scope);
}
