import type { Edit } from "../edits/forms.js";
import type { Leftover } from "./leftovers.js";

/** A new name, with what that changes in the manifests. */
export interface Renaming {
  readonly kind: "key" | "label" | "schema" | "step";
  readonly old: string;
  readonly name: string;
  readonly edits: readonly Edit[];
  readonly leftovers: readonly Leftover[];
}
