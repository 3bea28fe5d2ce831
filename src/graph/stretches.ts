import { START } from "../manifest/workflow.js";
import { grouped } from "../syntax/grouped.js";
import type { Part, SheetInstance } from "./part.js";
import type { Picture } from "./picture.js";

/** More parts than this, side by side, are slow to lay out and too many to take in. */
export const MOST_PARTS = 60;
const MOST_STRETCHES = 16;
const STRETCH = { parts: 20, stretches: 10 };

/**
 * Cuts a long row of parts into stretches that follow the flow, and many stretches into longer ones.
 * A stretch's id is its number, so it stays folded or unfolded while its cells come and go.
 */
export function stretcher(instance: SheetInstance): (parts: Part[], holder: string) => Part[] {
  let ranks: ReadonlyMap<string, number> | undefined;
  const rankOf = (part: Part): number =>
    (ranks ??= flowOrder(instance.sheet.picture)).get(namesIn(part)[0] ?? "") ?? 0;

  return (parts, holder) => {
    if (parts.length <= MOST_PARTS) return parts;
    const isOutside = ({ kind }: Part): boolean => kind === "ending" || kind === "trigger";
    const outside = parts.filter(isOutside);
    let row = parts.filter((part) => !isOutside(part)).sort((a, b) => rankOf(a) - rankOf(b));
    for (let level = 1; row.length > MOST_STRETCHES; level++) {
      const size = level === 1 ? STRETCH.parts : STRETCH.stretches;
      row = cut(row, size, instance.sheet.picture).map((members, index): Part => {
        const id = `${holder}(stretch ${level}.${index + 1})`;
        const title = `${titleAt(members, 0)} … ${titleAt(members, -1)}`;
        return { id, title, kind: "stretch", instance, members };
      });
    }
    return [...row, ...outside];
  };
}

function titleAt(parts: readonly Part[], end: 0 | -1): string {
  const part = parts.at(end);
  return part?.kind === "stretch" ? titleAt(part.members ?? [], end) : (part?.title ?? "");
}

function namesIn({ node, members = [] }: Part): string[] {
  return [...(node ? [node.name] : []), ...members.flatMap(namesIn)];
}

/** Into pieces of about this size, each ending where the fewest edges lead across. */
function cut(row: readonly Part[], size: number, { edges }: Picture): Part[][] {
  const places = new Map(row.flatMap((part, at) => namesIn(part).map((name) => [name, at])));
  const changes = new Map<number, number>();
  for (const { from, to } of edges) {
    const [one, other] = [places.get(from), places.get(to)];
    if (one === undefined || other === undefined) continue;
    const [first, last] = [Math.min(one, other) + 1, Math.max(one, other) + 1];
    changes.set(first, (changes.get(first) ?? 0) + 1);
    changes.set(last, (changes.get(last) ?? 0) - 1);
  }
  let open = 0;
  const crossingBefore = row.map((_, at) => (open += changes.get(at) ?? 0));

  const pieces: Part[][] = [];
  let start = 0;
  while (row.length - start > 1.5 * size) {
    const ends = [0, 1, -1, 2, -2].map((shift) => start + size + shift);
    const end = ends.reduce((best, at) => {
      return (crossingBefore[at] ?? 0) < (crossingBefore[best] ?? 0) ? at : best;
    });
    pieces.push(row.slice(start, end));
    start = end;
  }
  return [...pieces, row.slice(start)];
}

/** Each node before those that it leads to, loops aside. What the start never reaches comes last. */
function flowOrder({ nodes, edges }: Picture): Map<string, number> {
  const leaving = grouped(edges, ({ from }) => from);
  const seen = new Set<string>();
  const order = [START, ...nodes.map(({ name }) => name)].flatMap((root) => {
    const finished: string[] = [];
    const pending = [{ name: root, isLeft: false }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { name, isLeft } = next;
      if (isLeft) finished.push(name);
      if (seen.has(name)) continue;
      seen.add(name);
      pending.push({ name, isLeft: true });
      for (const { to } of leaving.get(name) ?? []) pending.push({ name: to, isLeft: false });
    }
    return finished.reverse();
  });
  return new Map(order.map((name, rank) => [name, rank]));
}
