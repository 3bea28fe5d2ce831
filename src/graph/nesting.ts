import type { Picture, PictureGroup } from "./picture.js";

/** A group that can be drawn as a frame: it lies wholly inside or wholly outside every other. */
export interface Nest {
  readonly group: PictureGroup;
  /** The nodes that are in no inner nest. A join's own node is in its nest. */
  readonly nodes: string[];
  readonly nests: Nest[];
}

export type Nesting = Omit<Nest, "group">;

interface Claim {
  readonly nest: Nest;
  readonly names: ReadonlySet<string>;
}

/** Arranges the groups as a tree. Of two that cut across each other, the later is left out. */
export function nestingOf({ nodes, edges, groups }: Picture): Nesting {
  const claimsOn = new Map(nodes.map(({ name }): [string, Claim[]] => [name, []]));
  const joins = groups.filter(({ kind }) => kind === "join");
  const routed = new Set(
    edges.flatMap(({ from, to, kind }) => (kind === "flow" ? [from, to] : to)),
  );
  for (const group of groups) {
    const names = group.kind === "join" ? namesInJoin(group) : namesWithJoins(group, joins);
    const rivals = new Set([...names].flatMap((name) => claimsOn.get(name) ?? []));
    // Edges lead to and from a join's frame, so its members can have no other place in the flow.
    const isShared = rivals.size > 0 || group.members.some((member) => routed.has(member));
    if (group.kind === "join" && isShared) continue;
    if ([...rivals].some((rival) => cutAcross(rival.names, names))) continue;
    const claim = { nest: { group, nodes: [], nests: [] }, names };
    for (const name of names) claimsOn.get(name)?.push(claim);
  }

  const top: Nesting = { nodes: [], nests: [] };
  const placed = new Set<Nest>();
  for (const [name, claims] of claimsOn) {
    let holder = top;
    for (const { nest } of claims.sort((a, b) => a.names.size - b.names.size).reverse()) {
      if (!placed.has(nest)) holder.nests.push(nest);
      placed.add(nest);
      holder = nest;
    }
    holder.nodes.push(name);
  }
  return top;
}

function namesInJoin({ name, members }: PictureGroup): Set<string> {
  return new Set([name, ...members]);
}

/** A group that names a join, or all of its members, holds the whole join. */
function namesWithJoins({ members }: PictureGroup, joins: readonly PictureGroup[]): Set<string> {
  const names = new Set(members);
  for (const join of joins) {
    if (names.has(join.name) || join.members.every((member) => names.has(member))) {
      for (const name of namesInJoin(join)) names.add(name);
    }
  }
  return names;
}

function cutAcross(one: ReadonlySet<string>, other: ReadonlySet<string>): boolean {
  const [smaller, larger] = one.size < other.size ? [one, other] : [other, one];
  return [...smaller].some((name) => !larger.has(name));
}

/** Every nest, outer ones first. */
export function allNests({ nests }: Nesting): Nest[] {
  return nests.flatMap((nest) => [nest, ...allNests(nest)]);
}
