import type { Change, Picture, PictureEdge, PictureNode } from "./picture.js";

/** Every drawing says a change in signs and words, so that colour never has to. */
const SIGNS: Record<Change, string> = { added: "+", changed: "~", removed: "−" };

export const CHANGE_COLOURS: Record<Change, string> = {
  added: "#1a7f37",
  changed: "#9a6700",
  removed: "#cf222e",
};

/** Such as "+ added". Empty where nothing changed. */
export function changeRows(change: Change | undefined): string[] {
  return change ? [`${SIGNS[change]} ${change}`] : [];
}

/** An edge's label, after the sign of its change. */
export function labelOf({ label, change }: PictureEdge): string | undefined {
  return change ? `${SIGNS[change]} ${label ?? change}` : label;
}

/** The change of one thing that stands for several. */
export function changeOfAll(all: readonly { change?: Change }[]): Change | undefined {
  const changes = new Set(all.map(({ change }) => change));
  return changes.size > 1 ? "changed" : all[0]?.change;
}

/**
 * Two versions of a workflow in one picture. `changedIds` are the cells and workflows that differ
 * in ways that no picture shows, such as their contracts.
 */
export function pictureOfChange(
  before: Picture | undefined,
  after: Picture,
  changedIds: ReadonlySet<string>,
): Picture {
  const isChanged = (old: PictureNode, now: PictureNode): boolean =>
    identityOf(old, before) !== identityOf(now, after) ||
    changedIds.has(now.cell ?? now.workflow ?? "");
  const wayOf = ({ from, to, label }: PictureEdge): string => JSON.stringify([from, to, label]);
  return {
    ...after,
    nodes: merged(before?.nodes ?? [], after.nodes, ({ name }) => name, isChanged),
    edges: merged(before?.edges ?? [], after.edges, wayOf, () => false),
  };
}

function identityOf(
  { name, kind, cell, workflow, when, each }: PictureNode,
  picture?: Picture,
): string {
  const join = picture?.groups.find((group) => group.kind === "join" && group.name === name);
  return JSON.stringify([kind, cell, workflow, when, each, join]);
}

function merged<Item extends { change?: Change }>(
  before: readonly Item[],
  after: readonly Item[],
  keyOf: (item: Item) => string,
  isChanged: (old: Item, now: Item) => boolean,
): Item[] {
  const earlier = new Map(before.map((item) => [keyOf(item), item]));
  const kept = new Set(after.map(keyOf));
  const present = after.map((item): Item => {
    const old = earlier.get(keyOf(item));
    if (!old) return { ...item, change: "added" };
    return isChanged(old, item) ? { ...item, change: "changed" } : item;
  });
  const gone = before.filter((item) => !kept.has(keyOf(item)));
  return [...present, ...gone.map((item): Item => ({ ...item, change: "removed" }))];
}
