import { memberLinks } from "./links.js";
import { nestingOf, type Nest, type Nesting } from "./nesting.js";
import type { Part } from "./part.js";
import type { PictureNode } from "./picture.js";
import { stretcher } from "./stretches.js";
import type { Sheet, ViewModel } from "./view-model.js";

export const WITHIN = " › ";

/** A view model as one tree. Workflows may nest to a vast number of parts, so it grows as it is read. */
export class Parts {
  readonly top: readonly Part[];
  private readonly sheets: ReadonlyMap<string, Sheet>;
  private readonly byId = new Map<string, Part>();
  private readonly entered = new Map<Part, readonly Part[]>();

  /** With `hasStretches`, a long row of parts is cut into groups, so that it can fold. */
  constructor(
    readonly viewModel: ViewModel,
    private readonly hasStretches = true,
  ) {
    this.sheets = new Map(viewModel.inner?.map((sheet) => [sheet.picture.id, sheet]));
    this.top = this.partsOf(viewModel, "");
  }

  find(id: string): Part | undefined {
    const cut = id.lastIndexOf(WITHIN);
    const holder = cut < 0 || this.byId.has(id) ? undefined : this.find(id.slice(0, cut));
    if (holder) this.inside(holder);
    return this.byId.get(id);
  }

  canFold(part: Part): boolean {
    if (part.members) return true;
    return !this.viewModel.isMap && (this.sheetIn(part)?.picture.nodes.length ?? 0) > 0;
  }

  inside(part: Part): readonly Part[] {
    const sheet = this.sheetIn(part);
    if (!sheet) return part.members ?? [];
    const parts = this.entered.get(part) ?? this.partsOf(sheet, part.id + WITHIN);
    this.entered.set(part, parts);
    for (const child of parts) child.parent = part;
    return parts;
  }

  /** These parts and all that they hold, the outer ones first. Each workflow is entered once. */
  within(outermost: readonly Part[]): Part[] {
    const seen = new Set<Sheet | undefined>();
    const parts = [...outermost];
    for (const part of parts) {
      const sheet = this.sheetIn(part);
      if (!sheet || !seen.has(sheet)) parts.push(...this.inside(part));
      seen.add(sheet);
    }
    return parts;
  }

  private sheetIn({ node }: Part): Sheet | undefined {
    return node?.workflow === undefined ? undefined : this.sheets.get(node.workflow);
  }

  private partsOf(sheet: Sheet, prefix: string): readonly Part[] {
    const { picture } = sheet;
    const nesting = nestingOf(picture);
    const instance = { sheet, prefix, memberLinks: memberLinks(picture, nesting) };
    const nodes = new Map(picture.nodes.map((node) => [node.name, node]));
    const stretched = this.hasStretches ? stretcher(instance) : (parts: Part[]) => parts;

    const partsIn = (holder: Nesting, id: string, ownNode?: PictureNode): Part[] => {
      const plain = holder.nodes
        .flatMap((name) => nodes.get(name) ?? [])
        .filter((node) => node !== ownNode)
        .map((node): Part => {
          return { id: prefix + node.name, title: node.name, kind: node.kind, instance, node };
        });
      return stretched([...plain, ...holder.nests.map(groupOf)], id);
    };
    const groupOf = (nest: Nest): Part => {
      const { kind, name, strategy, members: names } = nest.group;
      const node = kind === "join" ? nodes.get(name) : undefined;
      const id = prefix + (node ? name : `(${kind} ${name})`);
      const members = partsIn(nest, id, node);
      if (node) members.sort((a, b) => names.indexOf(a.title) - names.indexOf(b.title));
      return { id, title: name, kind, instance, node, strategy, members };
    };

    const top = partsIn(nesting, prefix);
    const all = [...top];
    for (const part of all) {
      this.byId.set(part.id, part);
      for (const member of part.members ?? []) member.parent = part;
      all.push(...(part.members ?? []));
    }
    return top;
  }
}

/** The groups around a part, the outermost first. */
export function holdersOf({ parent }: Part): Part[] {
  return parent ? [...holdersOf(parent), parent] : [];
}
