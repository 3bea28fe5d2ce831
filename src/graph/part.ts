import type { Link } from "./links.js";
import type { NodeKind, PictureGroup, PictureNode } from "./picture.js";
import type { Sheet } from "./view-model.js";

export type PartKind = NodeKind | PictureGroup["kind"] | "stretch";

/** A node or a group, in its place in the whole picture. */
export interface Part {
  /** A node's is its name, after those of the workflow steps that hold it. */
  readonly id: string;
  readonly title: string;
  readonly kind: PartKind;
  readonly instance: SheetInstance;
  readonly node?: PictureNode;
  readonly strategy?: PictureGroup["strategy"];
  /** What a group holds. A workflow's parts are made on demand: see `Parts.inside`. */
  readonly members?: readonly Part[];
  parent?: Part;
}

/** One use of a sheet. */
export interface SheetInstance {
  readonly sheet: Sheet;
  /** What the ids of its parts begin with. */
  readonly prefix: string;
  readonly memberLinks: readonly Link[];
}
