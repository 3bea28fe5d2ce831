import { labelOf } from "./changes.js";
import type { Link } from "./links.js";
import type { Part, SheetInstance } from "./part.js";
import { holdersOf, Parts } from "./parts.js";
import type { Picture, PictureEdge } from "./picture.js";
import { MOST_PARTS } from "./stretches.js";

/** What the user has folded (true) or unfolded (false), by id. */
export type Folds = ReadonlyMap<string, boolean>;

/** An edge between the parts that stand for its ends. */
export interface ShownEdge extends Pick<PictureEdge, "from" | "to" | "label" | "kind" | "change"> {
  readonly edge: PictureEdge;
  readonly instance: SheetInstance;
}

/** What is left in sight of a view model, once its groups are folded. */
export class Arrangement {
  /** The outer ones first. */
  readonly shown: readonly Part[];
  readonly edges: readonly ShownEdge[];
  readonly memberLinks: readonly Link[];

  constructor(
    readonly parts: Parts,
    private readonly folds: Folds | "none" = new Map(),
  ) {
    const shown = [...parts.top];
    for (const part of shown) if (this.isOpen(part)) shown.push(...parts.inside(part));
    this.shown = shown;
    const instances = [...new Set(shown.map(({ instance }) => instance))];
    this.edges = instances.flatMap((instance) =>
      instance.sheet.picture.edges.flatMap((edge) => {
        const ends = this.endsOf(edge, instance.prefix);
        const { kind, change } = edge;
        return ends ? { ...ends, label: labelOf(edge), kind, change, edge, instance } : [];
      }),
    );
    this.memberLinks = instances.flatMap(({ memberLinks, prefix }) =>
      memberLinks.flatMap((link) => {
        const ends = this.endsOf(link, prefix);
        return ends ? { ...link, ...ends } : [];
      }),
    );
  }

  /** With every group open. */
  static whole(picture: Picture, isMap = false): Arrangement {
    return new Arrangement(new Parts({ picture, findings: [], isMap }, false), "none");
  }

  /** Unless the user says otherwise, workflows are folded, and so is every group of a large one. */
  isOpen(part: Part): boolean {
    if (!this.parts.canFold(part)) return false;
    if (this.folds === "none") return true;
    const isLarge = part.instance.sheet.picture.nodes.length > MOST_PARTS;
    return !(this.folds.get(part.id) ?? (isLarge || part.kind === "workflow"));
  }

  isFolded(part: Part): boolean {
    return this.parts.canFold(part) && !this.isOpen(part);
  }

  /** The part itself, or the folded group that hides it. */
  standIn(id: string): string {
    const part = this.parts.find(id);
    return (part && holdersOf(part).find((holder) => !this.isOpen(holder))?.id) ?? id;
  }

  /** Undefined where the way lies within one folded group. */
  endsOf(way: Ends, prefix: string): Ends | undefined {
    const [from, to] = [this.standIn(prefix + way.from), this.standIn(prefix + way.to)];
    const isOwnLoop = way.from === way.to && from === prefix + way.from;
    return from !== to || isOwnLoop ? { from, to } : undefined;
  }
}

export type Ends = Pick<PictureEdge, "from" | "to">;
